package io.github.mssqlcdc.format;

import io.github.mssqlcdc.change.Change;
import java.util.List;
import java.util.function.Function;

/** What an Exchange's body is. Each call makes new maps, so a route is free to change them. */
public enum BodyFormat {
    /** The row; for a group, a list of envelopes. */
    MAP(change -> change.row().columns(), Group::new),
    /** The envelope, or an array of them, as text. */
    JSON(change -> Json.of(Envelope.of(change)), changes -> Json.of(new Group(changes)));

    @SuppressWarnings("ImmutableEnumChecker") // Functions without state.
    private final Function<Change, Object> single;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Function<List<Change>, Object> group;

    BodyFormat(Function<Change, Object> single, Function<List<Change>, Object> group) {
        this.single = single;
        this.group = group;
    }

    public Object body(Change change) {
        return single.apply(change);
    }

    public Object body(List<Change> changes) {
        return group.apply(changes);
    }
}
