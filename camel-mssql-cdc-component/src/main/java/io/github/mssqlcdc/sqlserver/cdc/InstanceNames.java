package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.checkpoint.Fingerprint;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names the capture instances that a consumer makes, such as dbo_orders_camel_1f0c9a_12_mjv3k2a1. The name is the only record of who made one,
 * and of the last column id that the table had then. An i after that says that its settings are inherited from someone else's. It ends in the time, because a failed attempt can leave its name taken.
 */
final class InstanceNames {
    private static final int LONGEST_STEM = 60;

    private final String mark;
    private final Pattern own;
    private long time;

    InstanceNames(String owner) {
        this.mark = "_camel_%06x_".formatted(Fingerprint.of(owner).hash());
        this.own = Pattern.compile("\\w+" + mark + "(\\d{1,9})(i?)_[0-9a-z]+");
    }

    String next(TableName table, int lastColumnId, boolean original) {
        time = Math.max(time + 1, System.currentTimeMillis());
        String stem = (table.schema() + "_" + table.name()).replaceAll("\\W", "_");
        return stem.substring(0, Math.min(stem.length(), LONGEST_STEM))
                + mark
                + lastColumnId
                + (original ? "_" : "i_")
                + Long.toString(time, Character.MAX_RADIX);
    }

    boolean isOwn(String name) {
        return own.matcher(name).matches();
    }

    /** Whether it is its own, and owes nothing to someone else's choice of columns or role. */
    boolean isOriginal(String name) {
        Matcher parts = own.matcher(name);
        return parts.matches() && parts.group(2).isEmpty();
    }

    /** Of an instance of its own. */
    int lastColumnId(String name) {
        return Integer.parseInt(own.matcher(name).replaceFirst("$1"));
    }
}
