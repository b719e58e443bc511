package io.github.mssqlcdc.cli.settings;

import io.github.mssqlcdc.StoredCheckpoints;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.replica.StoredRecords;
import io.github.mssqlcdc.source.Inspection;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what a run would expose, erase or stop following, given what earlier runs have left in the replica. It only reads. */
public final class SettingsReview {
    private final Job job;
    private final PlannedRun run;
    private final RememberedJobs remembered;
    private final StoredCheckpoints checkpoints;
    private final Optional<Job> earlier;
    private final Optional<CheckpointEvidence> own;
    private final Map<TableName, Boolean> softDeletesByTable;

    /** The run's tables that its checkpoint does not follow yet. An earlier run has compared the other tables. */
    private final PlannedRun added;

    private final Set<Wording> harms = new LinkedHashSet<>();
    private final List<Wording> earlierSettings = new ArrayList<>();

    /** The source must have been inspected with the job's settings. */
    public SettingsReview(
            Job job,
            Inspection source,
            RememberedJobs remembered,
            StoredCheckpoints checkpoints,
            StoredRecords replica) {
        this.job = job;
        this.run = new PlannedRun(job.settings(), source, table -> true);
        this.remembered = remembered;
        this.checkpoints = checkpoints;
        this.earlier = remembered.earlierRunOf(job);
        this.own = Optional.ofNullable(checkpoints.saved())
                .filter(this::isOfThisDatabase)
                .map(checkpoint -> new CheckpointEvidence(checkpoint, run));
        this.softDeletesByTable = replica.softDeletesByTable(job.database());
        Set<TableName> followed = run.tables().filter(this::follows).collect(Collectors.toSet());
        this.added = run.only(table -> !followed.contains(table));
    }

    /** Why the run needs changeSettings; empty if it does not. */
    public Optional<Wording> refusal() {
        own.ifPresent(evidence -> evidence.harms().forEach(harms::add));
        if (earlier.isPresent()) {
            harms.addAll(JobOptions.harmsOf(new SettingsChange(earlier.get().settings(), run)));
            // A table that the remembered settings take, and that the checkpoint has passed by, shows that they are out
            // of date.
            TableList lastTables = earlier.get().settings().tables();
            own.ifPresent(evidence -> evidence.exposedTables(lastTables::takes).forEach(harms::add));
            earlierSettings.add(Wording.of(
                    "The replica remembers: %s", earlier.get().settings().wording()));
        } else {
            own.ifPresent(evidence -> evidence.exposedTables(table -> true).forEach(harms::add));
        }
        remembered.all().stream()
                .filter(other -> !other.key().equals(job.key()))
                .forEach(this::compareWithNeighbour);
        // A damaged checkpoint of another job does not stop a job that adds no table.
        if (added.tables().findAny().isPresent()) {
            checkpoints.all().forEach(this::compareWithNeighbour);
        }
        if (tablesLosingKeptRows().anyMatch(table -> !job.mayEraseKeptRows() || !follows(table))) {
            harms.add(Harm.ERASES_KEPT_ROWS);
        }
        return harms.isEmpty() ? Optional.empty() : Optional.of(wording());
    }

    /** The job to remember for a run with changeSettings. A table never loses the column of soft deletes, so the consent is stored. */
    public Job accepted() {
        return new Job(
                job.database(), job.settings(), tablesLosingKeptRows().findAny().isPresent());
    }

    /** The replica's tables show this even if the remembered settings are missing or out of date. */
    private Stream<TableName> tablesLosingKeptRows() {
        return softDeletesByTable.keySet().stream()
                .filter(table -> softDeletesByTable.getOrDefault(table, false)
                        && !job.settings().isOn("softDelete"))
                .filter(table -> follows(table) || run.tables().anyMatch(table::equals));
    }

    private boolean follows(TableName table) {
        return own.isPresent() && own.get().follows(table);
    }

    private boolean isNewJob() {
        return earlier.isEmpty() && own.isEmpty();
    }

    private boolean addsWildcard() {
        return earlier.map(last -> job.settings()
                        .tables()
                        .wildcardsBeyond(last.settings().tables())
                        .findAny()
                        .isPresent())
                .orElse(own.isEmpty());
    }

    private boolean isOfThisDatabase(Checkpoint checkpoint) {
        return checkpoint.identity().database().matches(job.database());
    }

    /** What a run adds to its job must not undo what another job does to the same tables. */
    private void compareWithNeighbour(Job other) {
        Settings theirs = other.settings();
        TableList tables = theirs.tables();
        boolean sameSchema = theirs.schema().equalsIgnoreCase(job.settings().schema());
        boolean sameSource = other.database().equals(job.database());
        if (!sameSource && !(sameSchema && theirs.has("databaseColumn"))) {
            return;
        }
        List<Wording> found = new ArrayList<>();
        theirs.excludedColumns().stream()
                .flatMap(entry -> run.columnsMatching(entry, tables::takes))
                .filter(column -> own.isEmpty() || !own.get().isUnchanged(column))
                .map(column -> Harm.copies("The column " + column))
                .forEach(found::add);
        added.tables()
                .filter(table ->
                        tables.excludes(table) && !job.settings().tables().names(table))
                .map(Harm::copies)
                .forEach(found::add);
        if (addsWildcard()) {
            SettingsChange change = new SettingsChange(theirs, run);
            Stream.of(change.ofOmittedTables(), change.ofExcludeTables(), change.ofColumnsUnderWildcards())
                    .forEach(some -> some.forEach(found::add));
        }
        if (sameSource && added.tables().anyMatch(tables::takes)) {
            if (sameSchema) {
                SettingsChange change = new SettingsChange(theirs, added);
                Stream.concat(change.ofSoftDelete(), change.ofErasedColumns()).forEach(found::add);
            }
            if (isNewJob() && other.answersTo(job.settings())) {
                found.add(secondCopy(other.checkpointName()));
            }
        }
        if (!found.isEmpty()) {
            harms.addAll(found);
            earlierSettings.add(Wording.of("The job %s has: %s", other.checkpointName(), theirs.wording()));
        }
    }

    private void compareWithNeighbour(String name, Checkpoint checkpoint) {
        if (!isOfThisDatabase(checkpoint)) {
            return;
        }
        CheckpointEvidence evidence = new CheckpointEvidence(checkpoint, added);
        evidence.exposedColumns().forEach(harms::add);
        // A checkpoint does not tell its schema. Only a table that has been written in this run's schema can lose
        // values.
        new CheckpointEvidence(checkpoint, added.only(softDeletesByTable::containsKey))
                .erasedColumns()
                .forEach(harms::add);
        if (isNewJob()
                && evidence.sharesTables()
                && !job.settings().has("schema")
                && !job.settings().has("checkpointName")) {
            harms.add(secondCopy(name));
        }
    }

    private static Wording secondCopy(String checkpointName) {
        return Wording.of("This run would begin a second copy, and not go on from the checkpoint %s.", checkpointName);
    }

    private Wording wording() {
        return Wording.of(
                "This run is refused, because its settings differ from those that the replica was written with.%s\n%s\nThis run has: %s\nGive the earlier settings again, or add {changeSettings=true} to accept the new settings.",
                Wording.list(harms),
                earlierSettings.isEmpty()
                        ? Wording.plain("The replica does not remember the earlier settings.")
                        : Wording.join("\n", earlierSettings),
                job.settings().wording());
    }
}
