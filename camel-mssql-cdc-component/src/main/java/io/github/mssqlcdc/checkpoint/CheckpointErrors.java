package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.Wording;

/** The errors for a checkpoint that exists and cannot be used. */
final class CheckpointErrors {
    private CheckpointErrors() {}

    static SetupException damaged(String place, String how) {
        return new SetupException(Wording.of(
                "The %s is damaged: %s. It was left untouched. Put a good copy back. Or point the endpoint at a new checkpoint, and the consumer starts again from {startFrom}.",
                place, how));
    }

    static SetupException newer(String place, long format) {
        return new SetupException("The " + place + " has format " + format
                + ", which a newer release wrote. It was left" + " untouched. Upgrade camel-mssql-cdc.");
    }

    static HaltException fenced(String place) {
        return new HaltException(Wording.of(
                "Another consumer has taken the %s, or a restore has replaced it, so this consumer has stopped. If both consumers should run, give each consumer its own {checkpointName}.",
                place));
    }
}
