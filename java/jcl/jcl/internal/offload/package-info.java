/** The two ways to have {@link jcl.Offload} methods and parallel streams rewritten: an agent, and a build step. */
package jcl.internal.offload;
