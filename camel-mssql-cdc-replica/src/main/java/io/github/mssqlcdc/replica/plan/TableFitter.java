package io.github.mssqlcdc.replica.plan;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.replica.spi.SchemaChange;
import io.github.mssqlcdc.replica.spi.StoredTable;
import io.github.mssqlcdc.replica.spi.TargetReader;
import io.github.mssqlcdc.replica.spi.TargetRules;
import io.github.mssqlcdc.replica.spi.TargetType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out the changes that make one table hold some columns: it creates the table, adds columns and changes types. It drops nothing. */
final class TableFitter {
    private static final int MOST_DIGITS = 38;

    private final TargetReader target;
    private final TargetRules rules;
    private final TableName table;
    private final @Nullable StoredTable present;
    private final UnaryOperator<String> storedNames;

    /** How far the type of a column that exists may change. */
    enum Freedom {
        /** The new type must hold every value of the old type. */
        WIDEN,
        /** The new type need only hold the values that the column has. */
        CONVERT,
        /** As CONVERT, and a float stays a float if no exact number holds its values. */
        CONVERT_OR_ROUND
    }

    record Wanted(String name, TargetType type, SchemaChange.Role role, Freedom freedom) {
        Wanted(String name, TargetType type, SchemaChange.Role role) {
            this(name, type, role, Freedom.WIDEN);
        }
    }

    /**
     * @param present the table as it will be once its columns are renamed; null if there is no such table
     * @param storedNames gives the name that a column has until then
     */
    TableFitter(
            TargetReader target, TableName table, @Nullable StoredTable present, UnaryOperator<String> storedNames) {
        this.storedNames = storedNames;
        this.target = target;
        this.rules = target.rules();
        this.table = table;
        this.present = present;
    }

    /** Adds the changes, and returns the type that each column will have. */
    List<TargetType> fit(List<Wanted> columns, List<String> key, List<SchemaChange> changes) {
        if (present == null) {
            List<SchemaChange.NewColumn> created =
                    columns.stream().map(this::created).toList();
            changes.add(new SchemaChange.CreateTable(table, created, key));
            return created.stream().map(SchemaChange.NewColumn::type).toList();
        }
        List<TargetType> types = new ArrayList<>();
        for (Wanted column : columns) {
            StoredTable.Column stored = present.column(column.name, rules);
            if (stored == null) {
                changes.add(new SchemaChange.AddColumn(table, created(column)));
                types.add(created(column).type());
                continue;
            }
            TargetType had = typeOf(table, stored);
            TargetType next = typeFor(column, had);
            if (!next.equals(had)) {
                changes.add(new SchemaChange.ChangeType(
                        table, new SchemaChange.NewColumn(stored.name(), next, column.role), had));
            }
            types.add(next);
        }
        return types;
    }

    boolean hasKey(List<String> key) {
        return present == null || folded(present.primaryKey()).equals(folded(key));
    }

    private Set<String> folded(List<String> columns) {
        return columns.stream().map(rules::fold).collect(Collectors.toSet());
    }

    private SchemaChange.NewColumn created(Wanted column) {
        return new SchemaChange.NewColumn(column.name, rules.fit(column.type), column.role);
    }

    /** Text holds every value, but it sorts 9 after 100. So text is the last resort for a column that is no text in the source. */
    private TargetType typeFor(Wanted column, TargetType had) {
        TargetType wide = had.widenFor(column.type).equals(had) ? had : rules.fit(had.widenFor(column.type));
        if (column.freedom == Freedom.WIDEN || wide.comparesLike(column.type)) {
            return wide;
        }
        List<TargetType> candidates = new ArrayList<>(List.of(rules.fit(column.type)));
        if (column.type.kind().isExactNumber() && had.kind().isNumber()) {
            int digitsBeforePoint = column.type.size() - column.type.scale();
            candidates.add(new TargetType(TargetType.Kind.DECIMAL, MOST_DIGITS, MOST_DIGITS - digitsBeforePoint));
        }
        for (TargetType candidate : candidates) {
            if (target.holdsAll(table, storedNames.apply(column.name), had, candidate)) {
                return candidate;
            }
        }
        boolean rounds = column.freedom == Freedom.CONVERT_OR_ROUND
                && had.kind().isNumber()
                && !(had.kind().isExactNumber() && column.type.kind().isExactNumber());
        return rounds ? TargetType.of(TargetType.Kind.DOUBLE) : wide;
    }

    static TargetType typeOf(TableName table, StoredTable.Column column) {
        if (column.type() == null) {
            throw new SetupException("Column " + column.name() + " of the replica's table " + table + " has the type "
                    + column.declaration() + ", which could change a value. Change the column's type to text.");
        }
        return column.type();
    }
}
