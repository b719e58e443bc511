package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.source.CaptureInstance;
import io.github.mssqlcdc.source.ChunkReader;
import io.github.mssqlcdc.sqlserver.SourceTable;
import io.github.mssqlcdc.sqlserver.TableInstance;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A capture instance. A table can have two, and the newer carries on where it begins.
 *
 * @param managed whether this consumer drops it by itself
 */
record CdcInstance(
        CdcDefinition definition,
        SourceTable table,
        ChangeTable changeTable,
        TimeMapping mapping,
        Position lowWater,
        List<String> uncapturedColumns,
        boolean managed,
        boolean hasOwnSettings)
        implements TableInstance {

    @Override
    public String identity() {
        return identity(definition.name(), definition.created());
    }

    static String identity(String name, LocalDateTime created) {
        return name + " " + created;
    }

    @Override
    public boolean wasCleanedUp() {
        return cleanedUpTo() != null;
    }

    /** The time of its oldest change if cleanup has removed any. Until then, its first LSN is stamped with its creation. */
    @Nullable
    LocalDateTime cleanedUpTo() {
        LocalDateTime oldest = mapping.timeOf(CdcPosition.commitOf(lowWater));
        return oldest != null && oldest.isAfter(definition.created().plusSeconds(1)) ? oldest : null;
    }

    @Override
    public Transition follow(@Nullable CaptureInstance saved, boolean startsLater) {
        if (startsLater) {
            return saved == null
                    ? new Transition.Gap("its capture instance was disabled, and the present instance starts later")
                    : CLEANED_UP;
        }
        if (equals(saved)) {
            return Transition.NONE;
        }
        return new Transition.Switch(schema().table() + " is now read from capture instance " + definition.name() + "."
                + (saved instanceof CdcInstance old && !old.managed
                        ? " Once no other consumer needs the old one, drop it: "
                                + CdcRemedies.disableInstance(schema().table(), old.definition.name())
                        : ""));
    }

    @Override
    public ChunkReader<ChangeRow> changes(Position after, Position upTo) {
        return changeTable.read((CdcPosition) after, CdcPosition.commitOf(upTo));
    }
}
