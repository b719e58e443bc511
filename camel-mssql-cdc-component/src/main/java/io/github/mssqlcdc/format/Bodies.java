package io.github.mssqlcdc.format;

import io.github.mssqlcdc.change.Change;
import java.util.List;

/** Makes the bodies of one format. Each call makes new maps, so a route is free to change them. */
public interface Bodies {
    Bodies MAP = new Bodies() {
        @Override
        public Object of(Change change) {
            return change.row().columns();
        }

        @Override
        public Object of(List<Change> group) {
            return new Group(group);
        }
    };

    Object of(Change change);

    Object of(List<Change> group);
}
