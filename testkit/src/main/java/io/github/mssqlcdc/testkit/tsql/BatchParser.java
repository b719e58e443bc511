package io.github.mssqlcdc.testkit.tsql;

import io.github.mssqlcdc.testkit.error.SqlError;
import io.github.mssqlcdc.testkit.tsql.Command.TransactionControl;
import io.github.mssqlcdc.testkit.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Parses a batch into its statements. T-SQL needs no separator between them. */
public final class BatchParser {
    private static final Command NOTHING = new Command.Block(List.of());
    private static final Set<String> SWITCHES = Set.of(
            "IMPLICIT_TRANSACTIONS",
            "NOCOUNT",
            "XACT_ABORT",
            "ANSI_NULLS",
            "ANSI_PADDING",
            "ANSI_WARNINGS",
            "ARITHABORT",
            "CONCAT_NULL_YIELDS_NULL",
            "QUOTED_IDENTIFIER");

    private final Tokens tokens;
    private final QueryParser queries;
    private final ExpressionParser expressions;

    private BatchParser(String sql) {
        tokens = new Tokens(sql);
        queries = new QueryParser(tokens);
        expressions = queries.expressions();
    }

    public static List<Command> parse(String sql) {
        BatchParser parser = new BatchParser(sql);
        return parser.commandsUntil(() -> parser.tokens.at(TokenType.END));
    }

    /** Parses the parameter list of {@code sp_executesql}. */
    public static List<Command.Declare> parameters(String declarations) {
        BatchParser parser = new BatchParser(declarations);
        return declarations.isBlank() ? List.of() : parser.tokens.separated(",", parser::declaration);
    }

    /** Parses what stands between the parentheses of CREATE TABLE. */
    public static Definition.Elements tableElements(String elements) {
        BatchParser parser = new BatchParser(elements);
        return new DefinitionParser(parser.tokens, parser.queries).elements();
    }

    /** Parses names separated by commas. */
    public static List<String> names(String list) {
        Tokens tokens = new Tokens(list);
        List<String> names = tokens.separated(",", tokens::name);
        tokens.expect(TokenType.END);
        return names;
    }

    public static Condition condition(String text) {
        BatchParser parser = new BatchParser(text);
        Condition condition = parser.expressions.condition();
        parser.tokens.expect(TokenType.END);
        return condition;
    }

    private List<Command> commandsUntil(BooleanSupplier end) {
        List<Command> commands = new ArrayList<>();
        while (!end.getAsBoolean()) {
            if (!tokens.accept(";")) {
                commands.add(command());
            }
        }
        return commands;
    }

    private Command command() {
        AccessParser access = new AccessParser(tokens);
        if (access.atStatement()) {
            Command statement = access.statement();
            tokens.accept(";");
            return statement;
        }
        Token first = tokens.peek();
        Command command = switch (first.keyword()) {
            case "SELECT" -> new Command.Select(queries.query());
            case "CREATE", "ALTER", "DROP" ->
                new Command.Define(new DefinitionParser(tokens, queries).definition(), tokens.textSince(first));
            default -> afterKeyword(tokens.next());
        };
        queries.skipQueryHints();
        tokens.accept(";");
        return command;
    }

    private Command showStatistics() {
        if (!tokens.accept("SHOW_STATISTICS", "(")) {
            throw SqlError.unsupported("this DBCC statement");
        }
        String table = tokens.expect(TokenType.UNICODE_STRING);
        tokens.expect(",");
        String statistics = tokens.name();
        tokens.expect(")", "WITH", "NO_INFOMSGS", ",", "STAT_HEADER");
        return new Command.ShowStatistics(table, statistics);
    }

    private Command afterKeyword(Token first) {
        return switch (first.keyword()) {
            case "INSERT" -> insert();
            case "UPDATE" -> update();
            case "DELETE" -> new Command.Delete(target("FROM"), expressions.conditionAfter("WHERE"));
            case "TRUNCATE" -> new Command.Truncate(target("TABLE"));
            case "DECLARE" -> new Command.Block(tokens.separated(",", this::declaration));
            case "SET" -> set();
            case "IF" ->
                new Command.If(expressions.condition(), command(), tokens.accept("ELSE") ? command() : NOTHING);
            case "WHILE" -> new Command.While(expressions.condition(), command());
            case "BEGIN" ->
                transactionKeyword()
                        ? TransactionControl.BEGIN
                        : new Command.Block(commandsUntil(() -> tokens.accept("END")));
            case "COMMIT", "ROLLBACK" -> {
                transactionKeyword();
                yield TransactionControl.valueOf(first.keyword());
            }
            case "EXEC", "EXECUTE" -> execute();
            case "RECONFIGURE" -> NOTHING;
            case "USE" -> new Command.Use(tokens.name());
            case "DBCC" -> showStatistics();
            case "MERGE", "WITH", "DENY", "REVOKE", "SAVE", "WAITFOR", "BACKUP", "RESTORE" ->
                throw SqlError.unsupported("the statement " + first.keyword());
            default ->
                throw new SqlError(
                        102,
                        "Incorrect syntax near '" + first.text() + "', or T-SQL that the simulator does not support.");
        };
    }

    private boolean transactionKeyword() {
        return tokens.acceptAny("TRAN", "TRANSACTION");
    }

    private ObjectName target(String optionalKeyword) {
        tokens.accept(optionalKeyword);
        return target();
    }

    private ObjectName target() {
        ObjectName table = tokens.objectName();
        queries.skipTableHints();
        return table;
    }

    private Command insert() {
        ObjectName table = target("INTO");
        List<String> columns = tokens.peek().is("(") ? tokens.parenthesizedList(tokens::name) : List.of();
        if (!tokens.accept("VALUES")) {
            return new Command.InsertQuery(table, columns, queries.query());
        }
        List<List<Expression>> rows = tokens.separated(",", () -> tokens.parenthesizedList(this::valueOrDefault));
        if (rows.size() > 1000) {
            throw new SqlError(
                    10738,
                    "The number of row value expressions in the INSERT statement exceeds the maximum allowed number of 1000 row values.");
        }
        return new Command.InsertValues(table, columns, rows);
    }

    private Expression valueOrDefault() {
        return tokens.accept("DEFAULT") ? new Expression.Default() : expressions.expression();
    }

    private Command update() {
        ObjectName table = target();
        tokens.expect("SET");
        List<Command.Assignment> assignments =
                tokens.separated(",", () -> new Command.Assignment(tokens.name(), assignedValue()));
        return new Command.Update(table, assignments, expressions.conditionAfter("WHERE"));
    }

    private Expression assignedValue() {
        tokens.expect("=");
        return expressions.expression();
    }

    private Command.Declare declaration() {
        String variable = tokens.expect(TokenType.VARIABLE);
        tokens.accept("AS");
        SqlType type = TypeParser.parse(tokens, TypeParser.DECLARED_LENGTH);
        return new Command.Declare(variable, type, tokens.peek().is("=") ? assignedValue() : null);
    }

    private Command set() {
        if (tokens.at(TokenType.VARIABLE)) {
            return new Command.Assign(tokens.next().text(), assignedValue());
        } else if (tokens.accept("IDENTITY_INSERT")) {
            return new Command.SetIdentityInsert(tokens.objectName(), onOrOff());
        } else if (SWITCHES.contains(tokens.peek().keyword())) {
            return new Command.SetOption(tokens.next().keyword(), onOrOff());
        } else if (tokens.accept("TRANSACTION", "ISOLATION", "LEVEL")) {
            if (!tokens.accept("READ", "COMMITTED") && !tokens.accept("READ", "UNCOMMITTED")) {
                throw SqlError.unsupported("isolation above READ COMMITTED");
            }
        } else if (tokens.acceptAny("LOCK_TIMEOUT", "TEXTSIZE", "DEADLOCK_PRIORITY")) {
            if (!tokens.acceptAny("LOW", "NORMAL", "HIGH")) {
                tokens.accept("-");
                tokens.expect(TokenType.NUMBER);
            }
        } else if (!tokens.accept("ROWCOUNT") || tokens.integer() != 0) {
            throw SqlError.unsupported("this SET option");
        }
        return NOTHING;
    }

    private boolean onOrOff() {
        boolean on = tokens.accept("ON");
        if (!on) {
            tokens.expect("OFF");
        }
        return on;
    }

    private Command execute() {
        ObjectName procedure = tokens.objectName();
        Token next = tokens.peek();
        boolean bare = tokens.at(TokenType.END) || (!next.keyword().isEmpty() && !next.is("NULL") && !next.is("-"));
        return new Command.Execute(procedure, bare ? List.of() : tokens.separated(",", this::argument));
    }

    private Command.Argument argument() {
        String name = null;
        if (tokens.at(TokenType.VARIABLE) && tokens.peek(1).is("=")) {
            name = tokens.next().text();
            tokens.expect("=");
        }
        Expression value = expressions.expression();
        if (!(value instanceof Expression.Literal || value instanceof Expression.Variable)) {
            throw new SqlError(102, "Incorrect syntax: an argument of a procedure is a constant or a variable.");
        }
        return new Command.Argument(name, value);
    }
}
