package io.github.mssqlcdc.sqlserver.rowversion;

import io.github.mssqlcdc.change.GroupBy;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.Wording;
import io.github.mssqlcdc.options.OptionValues;
import io.github.mssqlcdc.source.ReadOptions;
import io.github.mssqlcdc.source.Source;
import io.github.mssqlcdc.source.StartPoint;
import io.github.mssqlcdc.source.StopPoint;
import io.github.mssqlcdc.sqlserver.CaptureStrategy;
import io.github.mssqlcdc.sqlserver.Session;
import io.github.mssqlcdc.sqlserver.SourceOptions;
import io.github.mssqlcdc.support.Clock;

/** The option values of reading by rowversion, and the options that it cannot serve. */
public final class RowversionStrategy implements CaptureStrategy {
    @Override
    public Position parsePosition(String text) {
        return RowversionPosition.parse(text);
    }

    @Override
    public StartPoint startPoint(String value, String keywords) {
        return new StartPoint.AtCommit(rowversion("startFrom", value, keywords));
    }

    @Override
    public StopPoint stopPoint(String value, String keywords) {
        return StopPoint.after(rowversion("stopAt", value, keywords));
    }

    private static Position rowversion(String option, String value, String keywords) {
        String text = value.strip();
        if (!text.matches("(?i)\\d{1,18}|0x[0-7]?\\p{XDigit}{1,15}")) {
            throw OptionValues.unknown(
                    option,
                    value,
                    Wording.of(
                            "%s, or a rowversion such as 2001 or 0x00000000000007D1, because of {captureMethod=rowversion}",
                            keywords));
        }
        return RowversionPosition.endOf(
                text.matches("\\d+") ? Long.parseLong(text) : Long.parseLong(text.substring(2), 16));
    }

    @Override
    public Source open(SourceOptions options, ReadOptions reading, Clock clock) {
        CaptureStrategy.refuse(
                "rowversion",
                reading.splitUpdates() ? Wording.of("{splitUpdates} (there is no before-image)") : Wording.EMPTY,
                reading.operations().equals(OptionValues.operations(null))
                        ? Wording.EMPTY
                        : Wording.of("{operations} (every row arrives as an update)"),
                reading.groupBy() == GroupBy.TRANSACTION
                        ? Wording.of("{groupBy=transaction} (a rowversion does not identify a transaction)")
                        : Wording.EMPTY,
                options.captureInstances().isEmpty()
                        ? Wording.EMPTY
                        : Wording.of("{captureInstances} (there are none)"),
                options.management() == null ? Wording.EMPTY : Wording.of("{manageCaptureInstances} (there are none)"),
                options.serverTimeZone().isBlank()
                        ? Wording.EMPTY
                        : Wording.of("{serverTimeZone} (there are no commit times)"));
        return new RowversionSource(new Session(options.dataSource()), new SeenRowversions(), options, clock);
    }
}
