/**
 * Runs translations on OpenCL devices. A {@link jcl.internal.runtime.Program} is launched with a
 * {@link jcl.internal.runtime.Job}, which says where and over what range, and afterwards what happened. The work is
 * done by the native library; these classes own its handles and know which Java arrays are which.
 */
package jcl.internal.runtime;
