package io.github.mssqlcdc.testkit.tsql;

import java.util.Locale;

/**
 * A lexical unit.
 *
 * @param text without quotes or escapes
 * @param start its offset in the batch
 * @param end the offset just after it
 */
record Token(TokenType type, String text, int start, int end, int line) {
    /** Whether this is the keyword or symbol. A quoted name or a string never is. */
    boolean is(String expected) {
        return (type == TokenType.WORD || type == TokenType.SYMBOL) && text.equalsIgnoreCase(expected);
    }

    /** The keyword or symbol in upper case, or else the empty string. */
    String keyword() {
        return type == TokenType.WORD || type == TokenType.SYMBOL ? text.toUpperCase(Locale.ROOT) : "";
    }
}
