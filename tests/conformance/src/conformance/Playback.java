package conformance;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a worker saw when it played a case: how it ended, and the checkpoints if it ended normally. */
record Playback(Outcome outcome, String detail, List<Snapshot> checkpoints) implements Serializable {
    static Playback failed(Outcome outcome, String detail) {
        return new Playback(outcome, detail.replaceAll("\\s+", " "), List.of());
    }

    /** This playback of the subject if the twin's agrees with it, and otherwise the failure. */
    Playback judgedAgainst(Playback twin) {
        if (!twin.outcome.isRight()) {
            return failed(Outcome.ERROR, "the case itself is broken, its twin failed: " + twin.detail);
        }
        if (!outcome.isRight()) {
            return this;
        }
        if (checkpoints.isEmpty() || checkpoints.size() != twin.checkpoints.size()) {
            return failed(Outcome.ERROR, "the case itself is broken, its checkpoints do not pair up");
        }
        for (int k = 0; k < checkpoints.size(); k++) {
            String difference = checkpoints.get(k).differenceFrom(twin.checkpoints.get(k));
            if (difference != null) {
                String when = checkpoints.size() > 1 ? "checkpoint " + (k + 1) + ": " : "";
                String where = outcome == Outcome.FALLBACK ? " in Java threads" : "";
                return failed(Outcome.WRONG, when + difference + where);
            }
        }
        return this;
    }

    void writeTo(Path file) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            out.writeObject(this);
        }
    }

    static Playback readFrom(Path file) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            return (Playback) in.readObject();
        }
    }
}
