package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Asks the catalog about thousands of objects in a few statements, each small enough for a server to compile quickly. */
public final class Lookups {
    /** A statement may have 2,100 parameters, and 4,096 columns. */
    static final int PER_STATEMENT = 1000;

    private Lookups() {}

    static <T> List<List<T>> pieces(List<T> all) {
        return IntStream.iterate(0, first -> first < all.size(), first -> first + PER_STATEMENT)
                .mapToObj(first -> all.subList(first, Math.min(all.size(), first + PER_STATEMENT)))
                .toList();
    }

    public static String idList(Collection<Integer> ids) {
        return ids.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }

    /** Runs a query whose %s stands for a list of ids, and groups its rows by the id in their first column. */
    public static <T> Map<Integer, List<T>> byId(
            Session session, String sql, Collection<Integer> ids, Session.RowReader<T> reader) {
        Map<Integer, List<T>> found = new HashMap<>();
        for (List<Integer> piece : pieces(ids.stream().distinct().toList())) {
            session.forEach(
                    sql.formatted(idList(piece)),
                    row -> found.computeIfAbsent(row.getInt(1), id -> new ArrayList<>())
                            .add(reader.read(row)));
        }
        return found;
    }

    /** Evaluates an int expression of one parameter for each name. A name that gives NULL is left out. */
    public static <T> Map<T, Integer> each(
            Session session, String expression, Collection<T> names, Function<T, String> text) {
        Map<T, Integer> found = new HashMap<>();
        for (List<T> piece : pieces(names.stream().distinct().toList())) {
            session.forEach(
                    "SELECT " + String.join(", ", Collections.nCopies(piece.size(), expression)),
                    row -> {
                        for (int i = 0; i < piece.size(); i++) {
                            Integer value = row.getObject(i + 1, Integer.class);
                            if (value != null) {
                                found.put(piece.get(i), value);
                            }
                        }
                    },
                    piece.stream().map(text).toArray());
        }
        return found;
    }

    /** The server resolves names, so they match as the database's collation matches them. It hides a table from a login with no right to it. */
    static Map<TableName, Integer> tables(Session session, Collection<TableName> names) {
        return each(session, "OBJECT_ID(?, 'U')", names, TableName::quoted);
    }

    static Map<String, Integer> schemas(Session session, Collection<String> names) {
        return each(session, "SCHEMA_ID(?)", names, name -> name);
    }
}
