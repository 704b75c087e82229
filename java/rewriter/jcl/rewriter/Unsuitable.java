package jcl.rewriter;

import jcl.internal.offload.site.OffloadForm.Obstacle;

/** Says why a loop can never run as a kernel. */
final class Unsuitable extends Exception {
    private static final long serialVersionUID = 1;

    private final int line;
    private final String advice;

    Unsuitable(int line, String reason, String advice) {
        super(reason, null, false, false);
        this.line = line;
        this.advice = advice;
    }

    Obstacle obstacle() {
        return new Obstacle(line, getMessage(), advice);
    }
}
