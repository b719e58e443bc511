package io.github.mssqlcdc.testkit.tsql;

import java.util.List;

/** Syntax that is true, false or unknown. T-SQL never lets it stand for a value. */
public sealed interface Condition {
    record Comparison(String operator, Expression left, Expression right) implements Condition {}

    /** Terms joined by AND or by OR. */
    record Junction(String operator, List<Condition> terms) implements Condition {}

    record Not(Condition operand) implements Condition {}

    record IsNull(Expression operand) implements Condition {}

    record Like(Expression operand, Expression pattern, String escape) implements Condition {}

    record In(Expression operand, Query query) implements Condition {}

    record InList(Expression operand, List<Expression> values) implements Condition {}

    record Exists(Query query) implements Condition {}
}
