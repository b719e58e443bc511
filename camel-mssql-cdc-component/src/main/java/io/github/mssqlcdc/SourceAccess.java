package io.github.mssqlcdc;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.CheckpointCopies;
import io.github.mssqlcdc.checkpoint.DatabaseIdentity;
import io.github.mssqlcdc.source.EventIds;
import io.github.mssqlcdc.source.FirstCheckpoint;
import io.github.mssqlcdc.source.ReadOptions;
import io.github.mssqlcdc.source.Source;
import io.github.mssqlcdc.sqlserver.CaptureStrategy;
import io.github.mssqlcdc.support.Clock;
import java.util.Collection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Internal. An endpoint's source database on a connection of its own, for the command line and for verification.
 */
public final class SourceAccess implements AutoCloseable {
    private final CaptureStrategy strategy;
    private final ReadOptions reading;
    private final Source source;

    /** It does not connect yet, and needs no checkpoint. */
    public SourceAccess(MssqlCdcEndpoint endpoint) {
        endpoint.requireUsable();
        MssqlCdcConfiguration options = endpoint.getConfiguration();
        this.strategy = options.getCaptureMethod().strategy();
        this.reading = EndpointSettings.reading(options);
        this.source = strategy.open(EndpointSettings.source(endpoint.getTables(), options), reading, Clock.SYSTEM);
    }

    public Source source() {
        return source;
    }

    /** Does to the source what a consumer does at its start, and throws what a consumer would throw. No checkpoint is written. */
    public FirstCheckpoint begin(@Nullable Checkpoint saved) {
        return FirstCheckpoint.of(source, reading.startFrom(), saved);
    }

    /**
     * Keeps out what the endpoint's consumer keeps out. Call it before the first catalog is read.
     *
     * @param saved the consumer's checkpoint; null if it cannot be read
     * @param copies a replica's copies of checkpoints, which stand in for it then
     */
    public void resume(@Nullable Checkpoint saved, Collection<String> copies) {
        DatabaseIdentity present = source.identity();
        (saved == null ? copies.stream().map(new CheckpointCopies(CaptureMethod.STORED)::read) : Stream.of(saved))
                .filter(checkpoint -> checkpoint
                        .identity()
                        .database()
                        .matches(present.database().textOr("")))
                .forEach(source::resume);
    }

    ReadOptions reading() {
        return reading;
    }

    /** Where the stream was at an event; null if the text is no id of this method of capture. */
    public @Nullable Position positionOf(String eventId) {
        return EventIds.position(eventId, strategy::parsePosition);
    }

    @Override
    public void close() {
        source.close();
    }
}
