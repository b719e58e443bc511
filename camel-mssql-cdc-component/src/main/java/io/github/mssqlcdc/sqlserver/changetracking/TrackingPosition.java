package io.github.mssqlcdc.sqlserver.changetracking;

import io.github.mssqlcdc.change.Position;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place among the tracked changes. Within a version the server gives no order, and a key leaves the version when it changes
 * again, so a count could not resume one. The order is by table and by a hash of the key, which also makes a change's id stable.
 *
 * @param keyHash 20 hex digits
 */
record TrackingPosition(long commit, int tableId, String keyHash, boolean endsCommit) implements Position {
    private static final String HIGHEST_HASH = "f".repeat(20);
    private static final HexFormat HEX = HexFormat.of();
    private static final Pattern TEXT =
            Pattern.compile("0000(\\p{XDigit}{16})-(\\p{XDigit}{8})-(\\p{XDigit}{20})-([49])");
    private static final Comparator<TrackingPosition> ORDER = Comparator.comparingLong(TrackingPosition::commit)
            .thenComparingInt(TrackingPosition::tableId)
            .thenComparing(TrackingPosition::keyHash)
            .thenComparing(TrackingPosition::endsCommit);

    static TrackingPosition endOf(long version) {
        return new TrackingPosition(version, Integer.MAX_VALUE, HIGHEST_HASH, true);
    }

    static long versionOf(Position position) {
        return ((TrackingPosition) position).commit;
    }

    static TrackingPosition parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not a position of Change Tracking");
        }
        return new TrackingPosition(
                HexFormat.fromHexDigitsToLong(parts.group(1)),
                HexFormat.fromHexDigits(parts.group(2)) - 1,
                parts.group(3),
                parts.group(4).equals("9"));
    }

    @Override
    public Position endOfCommit() {
        return endOf(commit);
    }

    @Override
    public Position beforeCommit() {
        return endOf(Math.max(0, commit - 1));
    }

    @Override
    public boolean isInCommitOf(Position other) {
        return commit == versionOf(other);
    }

    @Override
    public Long version() {
        return commit;
    }

    @Override
    public String describe() {
        return "version " + commit;
    }

    @Override
    public int compareTo(Position other) {
        return ORDER.compare(this, (TrackingPosition) other);
    }

    @Override
    public String toString() {
        return "0000" + HEX.toHexDigits(commit) + "-" + HEX.toHexDigits(tableId + 1) + "-" + keyHash
                + (endsCommit ? "-9" : "-4");
    }
}
