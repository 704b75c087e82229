/**
 * Tells the user what jcl does, through the log, flight recorder events, the profile and dumped sources.
 */
package jcl.internal.observe;
