package io.github.mssqlcdc.change;

/**
 * Something that a person must fix, or should know.
 *
 * @param text what is wrong, and its remedy
 * @param script the T-SQL of the remedy; empty unless it can be run as it is
 */
public record Problem(String text, String script) {
    /** One that takes a decision, or something else than T-SQL. */
    public static Problem of(String text) {
        return new Problem(text, "");
    }

    /** One whose text ends with the statements that fix it. */
    public static Problem fixedBy(String text, String statements) {
        return new Problem(text + statements, statements);
    }

    /** The same, with more text before and after its own. */
    public Problem between(String before, String after) {
        return new Problem(before + text + after, script);
    }
}
