package io.github.mssqlcdc.sqlserver.changetracking;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.checkpoint.Fingerprint;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.source.ChunkReader;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.TableInstance;
import org.jspecify.annotations.Nullable;

/** The tracking of one table. No other carries on from it. */
record TrackingInstance(
        TrackingDefinition definition, SourceTable table, TrackedTable changes, FirstRows firstRows, Position lowWater)
        implements TableInstance {
    private static final String WITH_ROWS = " with rows";

    @Override
    public String identity() {
        return plainIdentity() + (firstRows.areWatched() ? WITH_ROWS : "");
    }

    private String plainIdentity() {
        return definition.name() + " " + definition.created();
    }

    /** After cleanup the first rows cannot be traced, and the low-water mark alone decides whether there is a gap. */
    @Override
    public boolean isKnownAs(Fingerprint saved) {
        return saved.matches(plainIdentity())
                || (saved.matches(plainIdentity() + WITH_ROWS)
                        && (firstRows.areWatched() || wasCleanedUp() || firstRows.leftATrace()));
    }

    @Override
    public boolean wasCleanedUp() {
        return TrackingPosition.versionOf(completeAfter()) > definition.beginVersion();
    }

    @Override
    public Transition follow(@Nullable CaptureInstance saved, boolean startsLater) {
        if (saved == null) {
            return new Transition.Gap("it was truncated, or its tracking was disabled and enabled again");
        }
        return startsLater ? CLEANED_UP : Transition.NONE;
    }

    @Override
    public ChunkReader<ChangeRow> changes(Position after, Position upTo) {
        return changes.read((TrackingPosition) after, TrackingPosition.versionOf(upTo));
    }
}
