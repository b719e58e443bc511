package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.Wording;
import java.util.function.Predicate;

/** Where a consumer begins when it has no checkpoint. A method of capture can add kinds of its own. */
public interface StartPoint {
    /** The position to begin after. Throws if the server does not hold all that follows it. */
    Position find(Source source, Catalog catalog, Position newest);

    /** The points that have a name. */
    enum Named implements StartPoint {
        /** With a snapshot of the tables, and all that is captured from now on. */
        SNAPSHOT,
        /** With the oldest changes that the server still holds. */
        EARLIEST,
        /** After all that has been captured. */
        LATEST;

        @Override
        public Position find(Source source, Catalog catalog, Position newest) {
            return this == EARLIEST ? source.beginning() : newest;
        }
    }

    /** With the commit of this position. */
    record AtCommit(Position commit) implements StartPoint {
        @Override
        public Position find(Source source, Catalog catalog, Position newest) {
            Position before = commit.beforeCommit();
            // A new instance begins above the newest position until capture catches up.
            if (before.isAfter(
                    catalog.instances().map(CaptureInstance::completeAfter).reduce(newest, Position::max))) {
                throw new SetupException(Wording.of(
                        "{startFrom} is beyond the newest change of this database, at %s. Check the value, or use {startFrom=latest}.",
                        newest.describe()));
            }
            refuseAny(catalog, before, instance -> instance.completeAfter().isAfter(before));
            return before.min(newest);
        }
    }

    /** With what follows one change. */
    record AfterEvent(Position change) implements StartPoint {
        @Override
        public Position find(Source source, Catalog catalog, Position newest) {
            if (change.isAfter(newest)) {
                throw new SetupException("That event is beyond the newest change of this database, at "
                        + newest.describe() + ". Check the value, or use latest.");
            }
            Position before = change.endsCommit() ? change : change.beforeCommit();
            refuseAny(catalog, before, instance -> instance.completeAfter().isAfter(before));
            return change;
        }
    }

    /** Throws if one of the instances that would be read after a position starts too late. */
    static void refuseAny(Catalog catalog, Position after, Predicate<CaptureInstance> startsLater) {
        catalog.instancesAfter(after).stream().filter(startsLater).findFirst().ifPresent(instance -> {
            throw new SetupException(Wording.of(
                    "{startFrom} is before the oldest change that the server holds for %s, at %s. Use {startFrom=snapshot} to copy the tables. A later position, or {startFrom=earliest}, leaves out the changes in between.",
                    instance.schema().table(), instance.lowWater().describe()));
        });
    }
}
