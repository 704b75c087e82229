/** What {@code java -jar jcl.jar} runs. */
package jcl.internal.command;
