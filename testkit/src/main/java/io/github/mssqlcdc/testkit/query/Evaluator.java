package io.github.mssqlcdc.testkit.query;

import io.github.mssqlcdc.testkit.catalog.Column;
import io.github.mssqlcdc.testkit.catalog.Table;
import io.github.mssqlcdc.testkit.storage.Bindings;
import io.github.mssqlcdc.testkit.storage.Layout;
import io.github.mssqlcdc.testkit.storage.StoreConnection;
import io.github.mssqlcdc.testkit.tsql.Condition;
import io.github.mssqlcdc.testkit.tsql.Expression;
import io.github.mssqlcdc.testkit.tsql.Query;
import io.github.mssqlcdc.testkit.types.Datum;
import io.github.mssqlcdc.testkit.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs queries and evaluates expressions for one session. */
public final class Evaluator {
    private final Environment environment;
    private final StoreConnection connection;

    public Evaluator(Environment environment, StoreConnection connection) {
        this.environment = environment;
        this.connection = connection;
    }

    public Rows run(Query query) {
        Operands operands = newOperands();
        QueryTranslator.Translation translation =
                new QueryTranslator(environment, operands, Scope.EMPTY).translate(query);
        return new Rows(
                translation.names(),
                translation.types(),
                connection.query(translation.sql(), operands.bindings(), translation.types()));
    }

    public boolean holds(Condition condition) {
        Operands operands = newOperands();
        String sql =
                "SELECT 1 WHERE " + new ExpressionTranslator(environment, operands, Scope.EMPTY).translate(condition);
        return !connection.query(sql, operands.bindings(), List.of()).isEmpty();
    }

    public Datum evaluate(Expression expression) {
        return evaluate(expression, Scope.EMPTY);
    }

    /** Evaluates an expression that may name the columns of a row. */
    public Datum evaluate(Expression expression, List<Column> columns, @Nullable Object[] row) {
        List<Scope.Entry> entries = IntStream.range(0, columns.size())
                .mapToObj(i -> new Scope.Entry(
                        "",
                        columns.get(i).name(),
                        new Operand.Constant(new Datum(columns.get(i).type(), row[i]))))
                .toList();
        return evaluate(expression, new Scope(null, entries));
    }

    /** Locks the matching rows, in key order. Each has its columns, its row id, then the expressions. */
    public Rows lock(Table table, @Nullable Condition where, List<Expression> expressions) {
        Operands operands = newOperands();
        String alias = operands.bindings().newAlias();
        Scope scope = new Scope(null, Scope.entries(table, table.name(), alias, false));
        ExpressionTranslator translator = new ExpressionTranslator(environment, operands, scope);
        List<Operand> outputs = new ArrayList<>(
                scope.entries().stream().map(Scope.Entry::operand).toList());
        outputs.add(new Operand.Fragment(SqlType.BIGINT, Layout.ROW_ID));
        expressions.forEach(expression -> outputs.add(translator.translate(expression)));
        String sql = "SELECT %s FROM %s %s WHERE %s ORDER BY %s FOR UPDATE"
                .formatted(
                        outputs.stream().map(operands::sql).collect(Collectors.joining(", ")),
                        Layout.name(table),
                        alias,
                        where == null ? "TRUE" : translator.translate(where),
                        table.primaryKey()
                                .map(key -> table.key(key).stream()
                                        .map(Layout::name)
                                        .collect(Collectors.joining(", ")))
                                .orElse(Layout.ROW_ID));
        List<SqlType> types = outputs.stream().map(Operand::type).toList();
        return new Rows(List.of(), types, connection.query(sql, operands.bindings(), types));
    }

    private Datum evaluate(Expression expression, Scope scope) {
        Operands operands = newOperands();
        Operand operand = new ExpressionTranslator(environment, operands, scope).translate(expression);
        if (operand instanceof Operand.Constant constant) {
            return constant.datum();
        }
        String sql = "SELECT " + operands.sql(operand);
        return new Datum(
                operand.type(),
                connection.query(sql, operands.bindings(), List.of(operand.type()))
                        .get(0)[0]);
    }

    private Operands newOperands() {
        return new Operands(new Bindings(environment.catalog().collation()));
    }
}
