/**
 * The JVM's side of translation: answers the translator's questions about a live kernel, checks at each launch that
 * those answers still hold, and lays the kernel's data out as the translation's signature asks.
 * {@link jcl.internal.host.Binding} is the way in. {@code src/translate/host.h} explains singles, the pool and handles.
 */
package jcl.internal.host;
