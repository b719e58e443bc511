package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.ValueText;
import io.github.mssqlcdc.source.Chunk;
import io.github.mssqlcdc.source.TableSnapshot;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a table in chunks along its key. Only the server orders and compares keys: Java would do both differently. */
final class KeysetSnapshot implements TableSnapshot {
    private static final Pattern COLLATION = Pattern.compile("\\w+");

    private final Session session;
    private final Session.RowReader<@Nullable Object[]> reader;
    private final List<Key> key;
    private final PageBudget budget;
    private final long estimate;

    // Number n takes the rows that equal the cursor in n - 1 key columns and follow it in the next; number 0 takes all.
    // One predicate for the whole key would scan each group of equal leading columns from its start.
    private final List<String> statements = new ArrayList<>();

    /** A key column, and its place in a row's array. */
    record Key(int index, TableColumn column, boolean descending) {
        boolean canBeCursor() {
            return !column.nullable() && !column.type().name().equals("sql_variant");
        }

        /** The cursor is compared in the column's own type and collation. As nvarchar or datetime2, it sorts elsewhere. */
        String compare(String operator) {
            String collation = column.collation();
            String value = collation != null && COLLATION.matcher(collation).matches() ? "? COLLATE " + collation : "?";
            String type = column.type().name().equals("timestamp")
                    ? "binary(8)"
                    : column.type().declaration();
            return SourceTable.reference(column) + " " + operator + " CAST(" + value + " AS " + type + ")";
        }

        Object parameter(String text) {
            return column.type().isBinary() ? HexFormat.of().parseHex(text) : text;
        }
    }

    KeysetSnapshot(
            Session session,
            String from,
            Session.RowReader<@Nullable Object[]> reader,
            List<Key> key,
            PageBudget budget,
            long estimate) {
        this.session = session;
        this.reader = reader;
        this.key = key;
        this.budget = budget;
        this.estimate = estimate;
        String order = key.stream()
                .map(part -> SourceTable.reference(part.column) + (part.descending ? " DESC" : ""))
                .collect(Collectors.joining(", ", "\nORDER BY ", ""));
        statements.add("SELECT TOP (?) " + from + order);
        StringBuilder equal = new StringBuilder("\nWHERE ");
        for (Key part : key) {
            statements.add("SELECT TOP (?) " + from + equal + part.compare(part.descending ? "<" : ">") + order);
            equal.append(part.compare("=")).append(" AND ");
        }
    }

    @Override
    public Chunk<@Nullable Object[]> next(List<String> after, int maxRows, long maxBytes) {
        PageBudget.Page page = budget.page(maxRows, maxBytes);
        List<@Nullable Object[]> rows = new ArrayList<>();
        int depth = after.size() == key.size() ? key.size() : 0;
        boolean exhausted;
        do {
            Object[] parameters = new Object[depth + 1];
            parameters[0] = page.room();
            for (int i = 0; i < depth; i++) {
                parameters[i + 1] = key.get(i).parameter(after.get(i));
            }
            exhausted = session.query(
                    statements.get(depth), results -> page.fill(results, row -> read(row, rows)), parameters);
        } while (exhausted && --depth > 0);
        return new Chunk<>(rows, page.bytes(), exhausted);
    }

    private @Nullable Object[] read(ResultSet row, List<@Nullable Object[]> rows) throws SQLException {
        @Nullable Object[] values = reader.read(row);
        rows.add(values);
        return values;
    }

    @Override
    public List<String> keyOf(@Nullable Object[] row) {
        String[] texts = new String[key.size()];
        for (int i = 0; i < texts.length; i++) {
            Object value = Objects.requireNonNull(row[key.get(i).index]);
            texts[i] = value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : ValueText.of(value);
        }
        return List.of(texts);
    }

    @Override
    public boolean isResumable() {
        return true;
    }

    @Override
    public long estimatedRows() {
        return estimate;
    }
}
