package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.GapException;
import io.github.mssqlcdc.change.GapPolicy;
import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.DatabaseIdentity;
import io.github.mssqlcdc.checkpoint.Fingerprint;
import io.github.mssqlcdc.checkpoint.TableState;
import io.github.mssqlcdc.support.Texts;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks that the server still holds what follows a checkpoint, and applies the gap policy where it does not. */
final class GapDetector {
    private static final Logger LOG = LoggerFactory.getLogger(GapDetector.class);

    private final Source source;
    private final ReadOptions options;
    private final ChangeSequencer out;

    GapDetector(Source source, ReadOptions options, ChangeSequencer out) {
        this.source = source;
        this.options = options;
        this.out = out;
    }

    /** Why a checkpoint cannot be this database's; null if it can. No gap policy applies to that. */
    static @Nullable Wording foreign(DatabaseIdentity saved, DatabaseIdentity present) {
        if (!saved.method().equals(present.method())) {
            return Wording.of(
                    "The checkpoint was written with {captureMethod=%s}, and cannot serve another method. Set the same method again, or give this endpoint a checkpoint of its own.",
                    Texts.camelCase(saved.method()));
        }
        boolean sameName = !differs(saved.database(), present.database());
        if (sameName && !differs(saved.family(), present.family())) {
            return null;
        }
        return Wording.of(
                "The checkpoint belongs to another database (%s) than %s. Check the connection, or give this endpoint a checkpoint of its own.",
                sameName ? "of the same name" : saved.database().textOr("of another name"),
                present.database().text());
    }

    static boolean differs(@Nullable Fingerprint saved, @Nullable Fingerprint present) {
        return saved != null && present != null && !saved.matches(present.textOr(""));
    }

    /** Checks who the database is, and whether it is on another recovery fork. */
    Checkpoint checkIdentity(Checkpoint checkpoint) {
        DatabaseIdentity present = source.identity();
        Wording foreign = foreign(checkpoint.identity(), present);
        if (foreign != null) {
            throw new HaltException(foreign);
        }
        Checkpoint checked = differs(checkpoint.identity().fork(), present.fork())
                ? restored(checkpoint, "its recovery fork has changed")
                : checkpoint;
        return present.fork() == null ? checked : checked.withIdentity(present);
    }

    Checkpoint checkHistory(Checkpoint checkpoint, Position newest, boolean moved) {
        Source.History history = source.checkHistory(checkpoint, newest, moved);
        return history.restored() == null ? history.checkpoint() : restored(checkpoint, history.restored());
    }

    private Checkpoint restored(Checkpoint checkpoint, String evidence) {
        Position newest = source.newest();
        Catalog catalog = source.catalog();
        accept(List.of("The database was restored: " + evidence + ". Delivered changes of " + catalog.describe()
                + " may have been undone. The checkpoint is at "
                + checkpoint.position().describe()
                + ", and the server is at " + newest.describe() + "."));
        source.afterRestore(checkpoint);
        Checkpoint rewound = checkpoint
                .at(checkpoint.position().min(source.restorePoint(checkpoint, newest)))
                .withEpoch(checkpoint.epoch().next());
        Checkpoint rejoined = TableTracker.review(options, source.withHistory(rewound, newest), source.catalog())
                .checkpoint();
        Checkpoint next = options.onGap() == GapPolicy.SNAPSHOT
                ? rejoined.withSnapshot(table -> true, TableState.PendingSnapshot.REPEAT)
                : rejoined;
        // Capture instances are managed again only once a checkpoint of the new epoch is saved.
        out.addCheckpoint(
                next,
                "The consumer goes on after the restore, at " + next.position().describe() + ".");
        return next;
    }

    Checkpoint checkTables(Checkpoint checkpoint, Catalog catalog) {
        TableTracker.Review review = TableTracker.review(options, checkpoint, catalog);
        accept(review.gaps());
        // An old instance can be dropped only once no restart would go back to it.
        review.switches().forEach(message -> out.addCheckpoint(review.checkpoint(), message));
        return review.checkpoint();
    }

    private void accept(List<String> gaps) {
        if (!gaps.isEmpty() && options.onGap() == GapPolicy.FAIL) {
            throw new GapException(Wording.of(
                    "%s\nDelivery has stopped. Restart with {onGap=snapshot} to copy the affected tables again, or with {onGap=skip} to go on without those changes. Or use {passGap()}, which makes the same choice for this gap alone.",
                    gaps.size() == 1 ? gaps.get(0) : gaps.size() + " tables have gaps:" + Texts.list(gaps)));
        }
        gaps.forEach(
                gap -> LOG.warn(
                        "{} {}",
                        gap,
                        options.onGap() == GapPolicy.SKIP
                                ? Wording.of("Going on without those changes, because of {onGap=skip}.")
                                : Wording.of(
                                        "The affected tables that are still captured are copied again, because of {onGap=snapshot}.")));
    }
}
