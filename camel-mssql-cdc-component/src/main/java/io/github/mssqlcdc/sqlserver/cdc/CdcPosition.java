package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.change.Position;
import java.util.HexFormat;

/**
 * A place in the order of a change table's clustered index. The command id runs across tables, so the same order merges them.
 *
 * @param commit the LSN of the commit, which is __$start_lsn
 */
record CdcPosition(Lsn commit, int commandId, Lsn sequence, int operation) implements Position {
    /** Stands for the NULL command id of a row captured before the server had that column. Both sort first. */
    static final int NO_COMMAND = -1;

    // The values of __$operation.
    static final int DELETE = 1;
    static final int INSERT = 2;
    static final int BEFORE_UPDATE = 3;
    static final int AFTER_UPDATE = 4;

    private static final int END = 9;
    private static final HexFormat HEX = HexFormat.of();

    static CdcPosition endOf(Lsn commit) {
        return new CdcPosition(commit, Integer.MAX_VALUE, Lsn.MAX, END);
    }

    static Lsn commitOf(Position position) {
        return ((CdcPosition) position).commit;
    }

    static CdcPosition parse(String text) {
        String[] parts = text.split("-", -1);
        if (parts.length != 4) {
            throw new IllegalArgumentException("A position has four parts");
        }
        return new CdcPosition(
                Lsn.parse(parts[0]),
                HexFormat.fromHexDigits(parts[1]) - 1,
                Lsn.parse(parts[2]),
                Integer.parseInt(parts[3]));
    }

    @Override
    public Position endOfCommit() {
        return endOf(commit);
    }

    @Override
    public Position beforeCommit() {
        return endOf(commit.previous());
    }

    @Override
    public boolean endsCommit() {
        return operation == END;
    }

    @Override
    public boolean isInCommitOf(Position other) {
        return commit.equals(commitOf(other));
    }

    @Override
    public Position forSnapshot() {
        return new CdcPosition(commit, 0, Lsn.ZERO, 0);
    }

    @Override
    public String lsn() {
        return commit.toString();
    }

    @Override
    public String seqVal() {
        return sequence.toString();
    }

    @Override
    public String describe() {
        return "LSN " + commit;
    }

    @Override
    public int compareTo(Position position) {
        CdcPosition other = (CdcPosition) position;
        int order = commit.compareTo(other.commit);
        if (order == 0) {
            order = Integer.compare(commandId, other.commandId);
        }
        if (order == 0) {
            order = sequence.compareTo(other.sequence);
        }
        return order == 0 ? Integer.compare(operation, other.operation) : order;
    }

    @Override
    public String toString() {
        return lsn() + "-" + HEX.toHexDigits(commandId + 1) + "-" + seqVal() + "-" + operation;
    }
}
