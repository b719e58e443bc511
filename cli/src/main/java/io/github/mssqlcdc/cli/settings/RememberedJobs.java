package io.github.mssqlcdc.cli.settings;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.replica.StoredRecords;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** The jobs that have written to a replica, each with the settings of its last run. */
public final class RememberedJobs {
    private static final String PREFIX = "settings/";
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    private final List<Job> jobs;

    /** A job as it is stored. */
    record Stored(String database, Map<String, String> settings, boolean mayEraseKeptRows) {}

    private RememberedJobs(List<Job> jobs) {
        this.jobs = jobs;
    }

    /** This creates nothing. */
    public static RememberedJobs read(StoredRecords records) {
        return new RememberedJobs(new TreeMap<>(records.read(PREFIX))
                .entrySet().stream()
                        .map(stored -> parse(stored.getKey(), stored.getValue()))
                        .toList());
    }

    /** A setting that is not known may be one that keeps something out, so it is never passed over. */
    private static Job parse(String name, String text) {
        try {
            Stored stored = JSON.readValue(text, Stored.class);
            return new Job(stored.database, Settings.of(stored.settings), stored.mayEraseKeptRows);
        } catch (JsonProcessingException | IllegalArgumentException e) {
            throw new SetupException(
                    "The replica's record " + name
                            + " is damaged, or a newer version wrote it. Use that version, or delete the record from mssql_cdc.records.");
        }
    }

    /** Replaces what the replica remembers of the job. */
    public static void write(StoredRecords records, Job job) {
        Stored stored = new Stored(job.database(), new TreeMap<>(job.settings().values()), job.mayEraseKeptRows());
        records.write(PREFIX + job.key(), JSON.valueToTree(stored).toString());
    }

    List<Job> all() {
        return jobs;
    }

    /** What is remembered of the job that has this job's checkpoint. */
    Optional<Job> earlierRunOf(Job job) {
        return jobs.stream().filter(other -> other.key().equals(job.key())).findFirst();
    }

    /** Whether the job's last run had the same settings, in the same spelling. */
    public boolean contains(Job job) {
        return jobs.contains(job);
    }

    /**
     * The job that a run is, with the remembered settings that the run goes on with.
     *
     * @param hasCheckpoint whether the run, as it is given, has a checkpoint. It is then a job, even if it is not remembered
     */
    public Job resolve(Job asGiven, BooleanSupplier hasCheckpoint) {
        String database = asGiven.database();
        Settings given = asGiven.settings();
        List<Job> candidates = jobs.stream()
                .filter(job -> job.database().equals(database) && job.answersTo(given))
                .toList();
        Optional<Job> earlier = earlierRunOf(asGiven);
        if (earlier.isEmpty() && !candidates.isEmpty() && !hasCheckpoint.getAsBoolean()) {
            earlier = candidates.stream()
                    .filter(job -> job.key().equalsIgnoreCase(asGiven.key()))
                    .findFirst()
                    .or(() -> given.describesContent() ? Optional.empty() : Optional.of(onlyOne(candidates)));
        }
        return earlier.map(job -> job.next(given)).orElse(asGiven);
    }

    private static Job onlyOne(List<Job> candidates) {
        if (candidates.size() > 1) {
            throw new SetupException(Wording.of(
                    "The replica has several jobs for this database. Choose one of these jobs:%s",
                    Wording.list(candidates.stream()
                            .map(job -> Wording.of(
                                    "{checkpointName=%s} {checkpointTable=%s}",
                                    job.checkpointName(), job.settings().checkpointTable()))
                            .toList())));
        }
        return candidates.get(0);
    }

    /** For a command on a checkpoint, which need not know the source. Among several jobs, it prefers none. */
    public Settings resolveCheckpoint(Settings given) {
        List<Job> candidates = jobs.stream().filter(job -> job.answersTo(given)).toList();
        if (candidates.size() != 1) {
            return given;
        }
        Job job = candidates.get(0);
        // The name stays open, because the table may also hold checkpoints that no job remembers.
        return given.orElse(job.continuedWith(given)
                .orElse(job.settings().only("checkpointTable"::equals))
                .only(name -> !name.equals("checkpointName") && !name.equals("manageCaptureInstances")));
    }
}
