package io.github.mssqlcdc.format;

import io.github.mssqlcdc.change.Event;
import io.github.mssqlcdc.change.Row;
import java.util.ArrayList;
import java.util.List;

/** The body of a group: its envelopes, in order. Camel converts it to a JSON array wherever text or bytes are needed. */
public final class Group extends ArrayList<Row> {
    private static final long serialVersionUID = 1L;

    public Group(List<Event> events) {
        super(events.size());
        events.forEach(event -> add(Envelope.of(event)));
    }
}
