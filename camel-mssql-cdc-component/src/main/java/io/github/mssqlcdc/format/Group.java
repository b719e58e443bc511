package io.github.mssqlcdc.format;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.Row;
import java.util.ArrayList;
import java.util.List;

/**
 * The body of an Exchange that holds several changes, as a list of their envelopes in order. Wherever text or bytes
 * are needed, Camel converts the group to a JSON array.
 */
public final class Group extends ArrayList<Row> {
    private static final long serialVersionUID = 1L;

    private final transient List<Change> changes;

    Group(List<Change> changes) {
        super(changes.size());
        this.changes = changes;
        changes.forEach(change -> add(Envelope.of(change)));
    }

    /**
     * Returns the group's changes, in the same order as the envelopes. Each change has its table's schema, with the
     * types of the columns.
     */
    public List<Change> changes() {
        return changes;
    }

    private Object writeReplace() {
        return new ArrayList<>(this);
    }
}
