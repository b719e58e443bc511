package io.github.mssqlcdc.format;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.Row;
import java.util.ArrayList;
import java.util.List;

/** The body of a group: its envelopes, in order. Camel converts it to a JSON array wherever text or bytes are needed. */
public final class Group extends ArrayList<Row> {
    private static final long serialVersionUID = 1L;

    private final transient List<Change> changes;

    Group(List<Change> changes) {
        super(changes.size());
        this.changes = changes;
        changes.forEach(change -> add(Envelope.of(change)));
    }

    /** The changes that it was made of, in the same order. Each has its table's schema, with the columns' types. */
    public List<Change> changes() {
        return changes;
    }

    private Object writeReplace() {
        return new ArrayList<>(this);
    }
}
