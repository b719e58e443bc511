package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.GarbledChangesException;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.support.Texts;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** Collects what stands in the way of reading, so that a person sees all of it at once. */
public final class Problems {
    private final Set<String> found = new LinkedHashSet<>();
    private final Set<Integer> garbledTables = new HashSet<>();

    public void add(String problem) {
        found.add(problem);
    }

    void addGarbled(int tableId, String problem) {
        garbledTables.add(tableId);
        add(problem);
    }

    /** Each gets the further remedy. */
    public void addAll(Problems others, String remedy) {
        others.found.forEach(problem -> add(problem + remedy));
        garbledTables.addAll(others.garbledTables);
    }

    public int count() {
        return found.size();
    }

    public String text() {
        return found.size() == 1
                ? found.iterator().next()
                : found.size() + " things stand in the way:" + Texts.list(found);
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            String message = text();
            throw garbledTables.isEmpty()
                    ? new SetupException(message)
                    : new GarbledChangesException(message, garbledTables);
        }
    }
}
