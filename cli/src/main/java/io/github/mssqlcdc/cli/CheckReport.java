package io.github.mssqlcdc.cli;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.github.mssqlcdc.MssqlCdcEndpoint;
import io.github.mssqlcdc.SourceAccess;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.Problem;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.checkpoint.Checkpoint;
import io.github.mssqlcdc.checkpoint.DatabaseIdentity;
import io.github.mssqlcdc.source.CaptureStatus;
import io.github.mssqlcdc.source.Catalog;
import io.github.mssqlcdc.source.Inspection;
import io.github.mssqlcdc.source.Source;
import io.github.mssqlcdc.sqlserver.Problems;
import io.github.mssqlcdc.support.Texts;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the preflight has found, as {@code check --json} prints it.
 *
 * @param useDatabase the statement that a script begins with; empty if the platform has no such statement
 * @param lastCapture when the newest commit that has been captured was made; null if the method has no such time
 */
record CheckReport(
        String database,
        String platform,
        @JsonIgnore String useDatabase,
        List<Table> tables,
        @Nullable String lastCapture,
        @Nullable Long captureDelaySeconds,
        @Nullable Long retentionSeconds,
        List<Finding> problems,
        List<Finding> warnings) {
    /** @param oldestChange the point from which the server holds all its changes */
    record Table(
            String name,
            List<String> key,
            String method,
            @Nullable String instance,
            List<String> uncapturedColumns,
            String oldestChange) {}

    /** A problem or a warning, in the command line's terms. */
    record Finding(String text, String script) {
        static List<Finding> of(List<Problem> problems) {
            return problems.stream()
                    .map(problem -> new Finding(problem.wording().in(FlagTerms.FLAGS), problem.script()))
                    .toList();
        }

        /** The text without the script, if it ends with the script. */
        String textBeforeScript() {
            return text.endsWith(script)
                    ? text.substring(0, text.length() - script.length()).strip()
                    : text;
        }
    }

    /** Further checks, which add to what was found of the source. */
    interface TargetCheck {
        void addTo(Problems found, Inspection inspection) throws Exception;
    }

    /** @param saved the checkpoint that a start would go on from */
    static CheckReport of(MssqlCdcEndpoint endpoint, @Nullable Checkpoint saved, TargetCheck target) throws Exception {
        try (SourceAccess access = new SourceAccess(endpoint)) {
            Source source = access.source();
            DatabaseIdentity identity = source.identity();
            Optional.ofNullable(saved).ifPresent(source::resume);
            Inspection inspection = source.inspect();
            Catalog catalog = inspection.catalog();
            Problems found = new Problems();
            inspection.problems().forEach(found::add);
            inspection.warnings().forEach(warning -> found.warn(warning.wording()));
            Capture capture =
                    catalog.instances().findAny().isEmpty() ? Capture.NONE : observe(source, identity, catalog, found);
            target.addTo(found, inspection);
            return new CheckReport(
                    identity.database().textOr(""),
                    inspection.platform(),
                    inspection.useDatabase(),
                    catalog.tables().stream()
                            .filter(Catalog.Table::isCaptured)
                            .map(table -> describe(source, Texts.camelCase(identity.method()), table))
                            .toList(),
                    capture.last,
                    capture.delaySeconds,
                    capture.retentionSeconds,
                    Finding.of(found.all()),
                    Finding.of(found.warnings()));
        }
    }

    private record Capture(
            @Nullable String last,
            @Nullable Long delaySeconds,
            @Nullable Long retentionSeconds) {
        static final Capture NONE = new Capture(null, null, null);
    }

    private static Capture observe(Source source, DatabaseIdentity identity, Catalog catalog, Problems found) {
        Optional.of(source.blindSpot()).filter(text -> !text.isEmpty()).ifPresent(found::warn);
        catalog.tables().stream()
                .filter(Catalog.Table::isCaptured)
                .flatMap(table -> Stream.ofNullable(table.newest().whyRowsMayBeHidden()))
                .forEach(found::warn);
        Position newest = source.newest();
        CaptureStatus status = source.observe(Checkpoint.first(identity, newest, List.of()), newest, catalog);
        Optional.ofNullable(status.stall()).ifPresent(found::add);
        return new Capture(timeOf(source, newest), seconds(source.reportedDelay()), seconds(status.retention()));
    }

    private static Table describe(Source source, String method, Catalog.Table table) {
        TableSchema schema = table.newest().schema();
        Position oldest = table.instances().get(0).lowWater();
        String time = timeOf(source, oldest);
        return new Table(
                table.name(),
                Arrays.stream(schema.keyIndexes())
                        .mapToObj(i -> schema.columns().get(i).name())
                        .toList(),
                method,
                schema.captureInstance(),
                table.newest().uncapturedColumns(),
                time == null ? oldest.describe() : time);
    }

    private static @Nullable String timeOf(Source source, Position position) {
        Instant time = source.commitTime(position);
        return time == null ? null : time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private static @Nullable Long seconds(@Nullable Duration time) {
        return time == null ? null : time.toSeconds();
    }
}
