/** The two ways to switch on {@link jcl.Offload}: as an agent, and as a step of the build. */
package jcl.internal.offload;
