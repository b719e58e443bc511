package io.github.mssqlcdc.format;

import java.util.ArrayList;
import java.util.List;

/** The body of a group in Debezium's format. Camel converts it to a JSON array of the values wherever text or bytes are needed. */
public final class DebeziumGroup extends ArrayList<DebeziumRecord> {
    private static final long serialVersionUID = 1L;

    DebeziumGroup(List<DebeziumRecord> records) {
        super(records);
    }
}
