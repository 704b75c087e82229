/** What the shell's packages need of each other. It is no part of Aparapi's API, and the module does not export it. */
package com.aparapi.internal.shell;
