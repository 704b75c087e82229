/**
 * The engine behind the public API. {@link jcl.internal.Engine} decides where a call runs. On a device,
 * {@code Launcher} joins the {@code host} package, which translates and binds the live kernel, with the {@code runtime}
 * package, which launches it. In Java, a {@link jcl.internal.Work} runs on the {@code fallback} package.
 */
package jcl.internal;
