package io.github.mssqlcdc.testkit.query;

import io.github.mssqlcdc.testkit.error.SqlError;
import io.github.mssqlcdc.testkit.types.Datum;
import io.github.mssqlcdc.testkit.types.Kind;
import io.github.mssqlcdc.testkit.types.SqlType;
import org.jspecify.annotations.Nullable;

/** Dynamic data masking. It changes only what a query returns; predicates and sorts see the true values. */
final class Masks {
    /** Also the mask of any expression over a masked column. */
    static final String DEFAULT = "default()";

    private Masks() {}

    static @Nullable Object apply(String function, Datum datum) {
        if (datum.value() == null) {
            return null;
        }
        SqlType type = datum.type();
        if (function.equals("email()") && datum.value() instanceof String text) {
            return of(text.substring(0, Math.min(1, text.length())) + "XXX@XXXX.com", type);
        }
        if (!function.equals(DEFAULT)) {
            throw SqlError.unsupported("the mask " + function);
        }
        return switch (type.family()) {
            case TEXT -> of("xxxx", type);
            case INTEGER, DECIMAL, FLOAT, BINARY -> of("0", type);
            case GUID -> of("00000000-0000-0000-0000-000000000000", type);
            case TIME, DATE_TIME, OFFSET_DATE_TIME -> of("1900-01-01", type);
            case ENCODED -> datum.value();
        };
    }

    private static @Nullable Object of(String text, SqlType type) {
        return new Datum(SqlType.sized(Kind.VARCHAR, SqlType.MAX), text)
                .cast(type)
                .value();
    }
}
