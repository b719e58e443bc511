package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.GapPolicy;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.DeliveredColumns;
import io.github.mssqlcdc.checkpoint.Fingerprint;
import io.github.mssqlcdc.checkpoint.SnapshotCursor;
import io.github.mssqlcdc.checkpoint.TableState;
import io.github.mssqlcdc.checkpoint.TableState.Membership;
import io.github.mssqlcdc.checkpoint.TableState.PendingSnapshot;
import io.github.mssqlcdc.source.CaptureInstance.Transition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the checkpoint's tables with the catalog: which join, leave or switch instance, and which have a gap. */
final class TableTracker {
    private final ReadOptions options;
    private final Checkpoint checkpoint;
    private final Catalog catalog;
    private final Position position;
    private final Map<Integer, TableState> unmatched = new LinkedHashMap<>();
    private final Map<Integer, List<TableState>> byNameHash;

    private final List<TableState> tables = new ArrayList<>();
    private final List<TableState> formerNames = new ArrayList<>();
    private final List<String> gaps = new ArrayList<>();
    private final List<String> switches = new ArrayList<>();
    private @Nullable SnapshotCursor cursor;

    /** The checkpoint as it is once the gaps are accepted, and a sentence for each gap and each switch of instance or of columns. */
    record Review(Checkpoint checkpoint, List<String> gaps, List<String> switches) {}

    private TableTracker(ReadOptions options, Checkpoint checkpoint, Catalog catalog) {
        this.options = options;
        this.checkpoint = checkpoint;
        this.catalog = catalog;
        this.position = checkpoint.position();
        this.cursor = checkpoint.cursor();
        this.byNameHash = checkpoint.tables().stream()
                .collect(Collectors.groupingBy(table -> table.name().hash()));
        checkpoint.tables().forEach(table -> {
            if (table.isFormerName()) {
                formerNames.add(table);
            } else {
                unmatched.put(table.id(), table);
            }
        });
    }

    /** Only a catalog that was read after a page proves that the page is whole: cleanup raises its mark, then deletes. */
    static Review review(ReadOptions options, Checkpoint checkpoint, Catalog catalog) {
        return new TableTracker(options, checkpoint, catalog).review();
    }

    private Review review() {
        Set<Integer> present = new HashSet<>(catalog.others());
        catalog.tables().stream().filter(Catalog.Table::isCaptured).forEach(table -> present.add(table.id()));
        for (Catalog.Table table : catalog.tables()) {
            if (!table.isCaptured()) {
                continue;
            }
            TableState known =
                    unmatched.containsKey(table.id()) ? unmatched.remove(table.id()) : namesake(table, present);
            boolean renamed = known != null && !known.name().matches(table.name());
            if (known != null && renamed) {
                formerNames.add(known.formerName());
            }
            // After a swap by renaming, a sink would keep the rows that it last got under this name.
            boolean takesAName =
                    (known == null || renamed) && named(table).findAny().isPresent();
            if (takesAName && known == null && options.sinkFollowsIds()) {
                tables.add(join(table, position, PendingSnapshot.FIRST));
            } else if (takesAName && !options.sinkFollowsIds()) {
                tables.add(acceptGap(
                        table,
                        "it has taken the name of another table, or a name that it had earlier",
                        known == null ? PendingSnapshot.FIRST : known.snapshot()));
            } else {
                tables.add(known == null ? addNew(table) : review(table, known));
            }
        }
        unmatched.values().forEach(this::leave);
        formerNames.stream()
                .filter(former -> tables.stream()
                        .noneMatch(table -> table.name().hash() == former.name().hash()))
                .toList()
                .forEach(tables::add);
        Checkpoint reviewed = tables.equals(checkpoint.tables()) ? checkpoint : checkpoint.withTables(tables);
        return new Review(reviewed.withCursor(cursor).withExcludedTables(catalog.excluded()), gaps, switches);
    }

    /** The checkpoint's tables that have this one's present name. */
    private Stream<TableState> named(Catalog.Table table) {
        return byNameHash.getOrDefault(Fingerprint.of(table.name()).hash(), List.of()).stream()
                .filter(other -> other.name().matches(table.name()));
    }

    /** A table that was dropped, and that this one replaces. */
    private @Nullable TableState namesake(Catalog.Table table, Set<Integer> present) {
        return named(table)
                .filter(old -> unmatched.containsKey(old.id()) && !present.contains(old.id()))
                .findFirst()
                .map(old -> unmatched.remove(old.id()))
                .orElse(null);
    }

    private TableState addNew(Catalog.Table table) {
        CaptureInstance instance = table.instanceAfter(position);
        if (getsSnapshotWhenNew(options, table, position)) {
            return join(table, position, PendingSnapshot.FIRST);
        }
        if (checkpoint.excludedTables().stream().anyMatch(one -> one.id() == table.id() && one.waits())) {
            return acceptGap(
                    table, "the table waited for a decision, while this consumer went on", PendingSnapshot.NONE);
        }
        if (instance.completeAfter().isAfter(position) && instance.wasCleanedUp()) {
            return acceptGap(table, CaptureInstance.CLEANED_UP.cause(), PendingSnapshot.NONE);
        }
        return join(table, position, PendingSnapshot.NONE);
    }

    /** A new table may have been written before the consumer came to enable it. */
    static boolean getsSnapshotWhenNew(ReadOptions options, Catalog.Table table, Position position) {
        return options.snapshotsNewTables()
                || (table.byWildcard() && table.instanceAfter(position).managed());
    }

    private TableState review(Catalog.Table table, TableState known) {
        if (known.membership() == Membership.LEFT) {
            return acceptGap(table, "this consumer went on without the table for a time", known.snapshot());
        }
        if (known.id() != table.id()) {
            return acceptGap(table, "the table was dropped and created again", known.snapshot());
        }
        CaptureInstance instance = table.instanceAfter(position);
        CaptureInstance saved = table.instances().stream()
                .filter(one -> one.isKnownAs(known.instance()))
                .findFirst()
                .orElse(null);
        Fingerprint joinedAt = known.joinedAt();
        boolean startsLater = instance.completeAfter().isAfter(position)
                && (joinedAt == null || !joinedAt.matches(lowWaterMark(instance)));
        Transition transition = instance.follow(saved, startsLater);
        if (transition instanceof Transition.Gap gap) {
            return acceptGap(table, gap.cause(), known.snapshot());
        }
        if (transition instanceof Transition.Switch next) {
            // The new instance may have other columns, and another key.
            restartSnapshot(table);
            switches.add(next.message());
        }
        TableState entry = entry(
                table,
                known.name().matches(table.name()) ? known.name() : Fingerprint.of(table.name()),
                instance,
                instance.completeAfter().isAfter(position) ? joinedAt : null,
                known.snapshot());
        DeliveredColumns earlier = known.columns() == null && saved != null ? saved.columns() : known.columns();
        return earlier == null ? entry : followColumns(table, instance, entry, instance.inPresentForm(earlier));
    }

    /** No change reports the values that a new column, or a new type, has given the old rows. */
    private TableState followColumns(
            Catalog.Table table, CaptureInstance instance, TableState entry, DeliveredColumns earlier) {
        TableState next = entry.withColumns(earlier.then(instance.columns()));
        if (earlier.isSameAs(instance.columns()) || !options.keepsCopies() || !instance.hasValuesBeyond(earlier)) {
            return next;
        }
        restartSnapshot(table);
        switches.add(table.name() + " is copied again, because its columns have changed.");
        // Without a key, only markers let a sink replace the rows that it has.
        boolean framed =
                entry.snapshot() == PendingSnapshot.REPEAT || instance.schema().keyIndexes().length == 0;
        return next.withSnapshot(framed ? PendingSnapshot.REPEAT : PendingSnapshot.FIRST);
    }

    private TableState acceptGap(Catalog.Table table, String cause, PendingSnapshot pending) {
        gaps.add("Changes of " + table.name() + " are missing: " + cause + ". The checkpoint is at "
                + position.describe() + ", and the server holds its changes from "
                + table.instanceAfter(position).lowWater().describe() + ".");
        restartSnapshot(table);
        return join(table, position, options.onGap() == GapPolicy.SNAPSHOT ? PendingSnapshot.REPEAT : pending);
    }

    private void restartSnapshot(Catalog.Table table) {
        if (cursor != null && cursor.table() == table.id()) {
            cursor = null;
        }
    }

    private void leave(TableState known) {
        if (known.membership() != Membership.LEFT) {
            Optional<Catalog.Table> selected = catalog.tables().stream()
                    .filter(table -> table.id() == known.id())
                    .findFirst();
            // A table that is still captured, or that the URI once named and no longer does, was taken out on purpose.
            boolean vanished = known.membership() == Membership.WILDCARD
                    && catalog.hasWildcard()
                    && !catalog.others().contains(known.id());
            if (selected.isPresent() || vanished) {
                String name = selected.map(Catalog.Table::name)
                        .orElse(known.name().textOr("The table of object id " + known.id()));
                gaps.add(
                        name
                                + " is no longer captured: it was dropped, or capture was disabled for it. Its changes after "
                                + position.describe()
                                + " are missing. If the table list names the table, remove the name or enable capture for the table again.");
            } else if (isTakenByExcludedTable(known)) {
                gaps.add(
                        "Changes of " + known.name().textOr("the table of object id " + known.id())
                                + " are missing: an excluded table has taken its name, and stays out. To read that table, add its name to the table list.");
            }
        }
        tables.add(known.left());
    }

    private boolean isTakenByExcludedTable(TableState known) {
        return catalog.excluded().stream()
                .anyMatch(table -> table.id() != known.id()
                        && table.renamedTo() != null
                        && table.renamedTo().hash() == known.name().hash());
    }

    /** The entry of a table that is read from a position on, or from its low-water mark if that is later. */
    static TableState join(Catalog.Table table, Position position, PendingSnapshot snapshot) {
        CaptureInstance instance = table.instanceAfter(position);
        Fingerprint joinedAt =
                instance.completeAfter().isAfter(position) ? Fingerprint.of(lowWaterMark(instance)) : null;
        return entry(table, Fingerprint.of(table.name()), instance, joinedAt, snapshot);
    }

    /** As a checkpoint stores it: the part of a position's text that names the commit. */
    private static String lowWaterMark(CaptureInstance instance) {
        return instance.lowWater().toString().split("-", 2)[0];
    }

    private static TableState entry(
            Catalog.Table table,
            Fingerprint name,
            CaptureInstance instance,
            @Nullable Fingerprint joinedAt,
            PendingSnapshot snapshot) {
        return new TableState(
                table.id(),
                name,
                table.byWildcard() ? Membership.WILDCARD : Membership.NAMED,
                Fingerprint.of(instance.identity()),
                instance.hasOwnSettings(),
                joinedAt,
                snapshot,
                instance.excludedColumns(),
                instance.columns());
    }
}
