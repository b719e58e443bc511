package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.SetupException;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Changes a stored checkpoint from outside its consumer. */
public final class CheckpointEditor {
    private final RecordRepository repository;
    private final String name;
    private final String place;
    private final CaptureMethods methods;

    CheckpointEditor(RecordRepository repository, String name, String place, CaptureMethods methods) {
        this.repository = repository;
        this.name = name;
        this.place = place;
        this.methods = methods;
    }

    /**
     * Saves what a function makes of the checkpoint, unless anyone else has written it meanwhile.
     *
     * @param takeOver whether to halt a consumer that holds it
     */
    public Checkpoint edit(UnaryOperator<Checkpoint> change, boolean takeOver) throws InterruptedException {
        repository.start();
        try {
            String text = repository.find(name);
            if (read(text).owner() != null && !repository.isExclusive()) {
                if (!takeOver) {
                    throw new SetupException(
                            "The " + place
                                    + " is held by a consumer that is running, or that was killed. Stop the consumer. Or add --take-over, which halts a running consumer until you restart that consumer.");
                }
                // A change that is refused must halt nobody.
                Checkpoint unused = change.apply(read(text).checkpoint());
                text = repository.update(
                        name,
                        now -> CheckpointJson.write(
                                read(now).checkpoint(), UUID.randomUUID().toString()));
                TimeUnit.NANOSECONDS.sleep(Lease.DURATION.toNanos());
            }
            Checkpoint next = change.apply(read(text).checkpoint());
            if (!repository.replace(name, text, CheckpointJson.write(next, null))) {
                throw new SetupException("A consumer has started on the " + place + " meanwhile. Nothing was changed.");
            }
            return next;
        } finally {
            repository.stop();
        }
    }

    private CheckpointJson.Stored read(@Nullable String text) {
        if (text == null) {
            throw new SetupException("There is no " + place + ".");
        }
        return CheckpointJson.read(text, place, methods);
    }
}
