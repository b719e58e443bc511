package io.github.mssqlcdc.testkit.tsql;

import io.github.mssqlcdc.testkit.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a batch into tokens. */
final class Lexer {
    private static final Pattern NUMBER = Pattern.compile("\\$?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d+)?");
    private static final Pattern BINARY = Pattern.compile("0[xX]\\p{XDigit}*");
    private static final Pattern WORD = Pattern.compile("[\\p{L}_@#][\\p{L}\\p{N}_@#$]*");
    private static final Pattern SYMBOL = Pattern.compile("<>|!=|<=|>=|[-+*/%&|^=<>(),.;:~!{}$]");

    private final String sql;
    private int position;
    private int line = 1;
    private int counted;

    private Lexer(String sql) {
        this.sql = sql;
    }

    static List<Token> tokenize(String sql) {
        Lexer lexer = new Lexer(sql);
        List<Token> tokens = new ArrayList<>();
        try {
            while (lexer.skipToToken()) {
                lexer.countLines();
                tokens.add(lexer.next());
            }
        } catch (SqlError e) {
            throw e.at(lexer.line);
        }
        tokens.add(new Token(TokenType.END, "", sql.length(), sql.length(), lexer.line));
        return tokens;
    }

    private void countLines() {
        for (; counted < position; counted++) {
            line += sql.charAt(counted) == '\n' ? 1 : 0;
        }
    }

    private boolean skipToToken() {
        while (position < sql.length()) {
            if (Character.isWhitespace(sql.charAt(position)) || Character.isSpaceChar(sql.charAt(position))) {
                position++;
            } else if (sql.startsWith("--", position)) {
                int lineEnd = sql.indexOf('\n', position);
                position = lineEnd < 0 ? sql.length() : lineEnd;
            } else if (sql.startsWith("/*", position)) {
                skipBlockComment();
            } else {
                return true;
            }
        }
        return false;
    }

    private void skipBlockComment() {
        int depth = 0;
        do {
            if (position >= sql.length()) {
                throw new SqlError(113, "Missing end comment mark '*/'.");
            }
            int change = sql.startsWith("/*", position) ? 1 : sql.startsWith("*/", position) ? -1 : 0;
            depth += change;
            position += change == 0 ? 1 : 2;
        } while (depth > 0);
    }

    private Token next() {
        char first = sql.charAt(position);
        if (first == '\'') {
            return quoted(TokenType.STRING, 1, '\'');
        } else if (sql.regionMatches(true, position, "N'", 0, 2)) {
            return quoted(TokenType.UNICODE_STRING, 2, '\'');
        } else if (first == '[' || first == '"') {
            return quoted(TokenType.QUOTED_NAME, 1, first == '[' ? ']' : '"');
        }
        return match(first == '@' ? TokenType.VARIABLE : TokenType.WORD, WORD)
                .or(() -> match(TokenType.BINARY, BINARY))
                .or(() -> match(TokenType.NUMBER, NUMBER))
                .or(() -> match(TokenType.SYMBOL, SYMBOL))
                .orElseThrow(() -> new SqlError(102, "Incorrect syntax near '" + first + "'."));
    }

    private Optional<Token> match(TokenType type, Pattern pattern) {
        Matcher matcher = pattern.matcher(sql).region(position, sql.length());
        if (!matcher.lookingAt()) {
            return Optional.empty();
        }
        position = matcher.end();
        return Optional.of(new Token(type, matcher.group(), matcher.start(), position, line));
    }

    private Token quoted(TokenType type, int opening, char closing) {
        int start = position;
        position += opening;
        StringBuilder text = new StringBuilder();
        while (true) {
            int end = sql.indexOf(closing, position);
            if (end < 0) {
                throw new SqlError(
                        105, "Unclosed quotation mark after the character string '" + sql.substring(position) + "'.");
            }
            text.append(sql, position, end);
            position = end + 1;
            if (position == sql.length() || sql.charAt(position) != closing) {
                return new Token(type, text.toString(), start, position, line);
            }
            text.append(closing);
            position++;
        }
    }
}
