package io.github.mssqlcdc.format;

import java.util.ArrayList;
import java.util.List;

/**
 * The body of a group in Debezium's format. Wherever text or bytes are needed, Camel converts the group to a JSON
 * array of the records' values.
 */
public final class DebeziumGroup extends ArrayList<DebeziumRecord> {
    private static final long serialVersionUID = 1L;

    DebeziumGroup(List<DebeziumRecord> records) {
        super(records);
    }
}
