package io.github.mssqlcdc.testkit.tsql;

import io.github.mssqlcdc.testkit.error.SqlError;
import io.github.mssqlcdc.testkit.tsql.Definition.ColumnSpec;
import io.github.mssqlcdc.testkit.tsql.Definition.Elements;
import io.github.mssqlcdc.testkit.tsql.Definition.IndexSpec;
import io.github.mssqlcdc.testkit.tsql.Definition.KeyPart;
import io.github.mssqlcdc.testkit.tsql.Definition.Role;
import io.github.mssqlcdc.testkit.types.Collation;
import io.github.mssqlcdc.testkit.types.Kind;
import io.github.mssqlcdc.testkit.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses CREATE, ALTER and DROP. */
final class DefinitionParser {
    private static final List<String> RETENTION_UNITS = List.of("MINUTES", "HOURS", "DAYS");
    private static final Definition.Retention DEFAULT_RETENTION = new Definition.Retention(2, 3);

    private final Tokens tokens;
    private final QueryParser queries;

    DefinitionParser(Tokens tokens, QueryParser queries) {
        this.tokens = tokens;
        this.queries = queries;
    }

    Definition definition() {
        if (tokens.accept("CREATE", "SCHEMA")) {
            return new Definition.CreateSchema(tokens.name());
        } else if (tokens.accept("CREATE", "TABLE")) {
            return new Definition.CreateTable(
                    tokens.objectName(), tokens.parenthesized(this::elements), partitionColumn());
        } else if (tokens.accept("CREATE", "PARTITION")) {
            while (!tokens.at(TokenType.END) && !tokens.peek().is(";")) {
                tokens.next();
            }
            return new Definition.Partitioning();
        } else if (tokens.accept("CREATE", "TYPE")) {
            ObjectName name = tokens.objectName();
            tokens.expect("FROM");
            SqlType base = TypeParser.parse(tokens, TypeParser.DECLARED_LENGTH);
            return new Definition.CreateType(name, base, tokens.accept("NULL") || !tokens.accept("NOT", "NULL"));
        } else if (tokens.accept("CREATE")) {
            return createIndex();
        } else if (tokens.accept("DROP", "TABLE")) {
            boolean ifExists = tokens.accept("IF", "EXISTS");
            return new Definition.DropTable(tokens.objectName(), ifExists);
        } else if (tokens.accept("DROP", "INDEX")) {
            String name = tokens.name();
            tokens.expect("ON");
            return new Definition.DropIndex(tokens.objectName(), name);
        } else if (tokens.accept("ALTER", "DATABASE")) {
            return new Definition.AlterDatabase(tokens.accept("CURRENT") ? null : tokens.name(), setting());
        }
        tokens.expect("ALTER", "TABLE");
        return alterTable(tokens.objectName());
    }

    private @Nullable String partitionColumn() {
        if (!tokens.accept("ON")) {
            return null;
        }
        tokens.name();
        return tokens.peek().is("(") ? tokens.parenthesized(tokens::name) : null;
    }

    private Definition.Setting setting() {
        tokens.expect("SET");
        if (tokens.accept("ALLOW_SNAPSHOT_ISOLATION")) {
            skipOnOrOff();
            return new Definition.SnapshotIsolation();
        }
        tokens.expect("CHANGE_TRACKING", "=");
        if (tokens.accept("OFF")) {
            return new Definition.TrackingOff();
        }
        tokens.expect("ON");
        Definition.Retention retention = DEFAULT_RETENTION;
        if (tokens.accept("(")) {
            do {
                if (tokens.accept("AUTO_CLEANUP", "=")) {
                    skipOnOrOff();
                } else {
                    retention = retention();
                }
            } while (tokens.accept(","));
            tokens.expect(")");
        }
        return retention;
    }

    private Definition.Retention retention() {
        tokens.expect("CHANGE_RETENTION", "=");
        int period = tokens.integer();
        int units = RETENTION_UNITS.indexOf(tokens.peek().keyword()) + 1;
        if (period < 1 || units == 0) {
            throw tokens.unexpected();
        }
        tokens.next();
        return new Definition.Retention(period, units);
    }

    private void skipOnOrOff() {
        if (!tokens.accept("ON")) {
            tokens.expect("OFF");
        }
    }

    private Definition alterTable(ObjectName table) {
        if (tokens.accept("ADD")) {
            return new Definition.Add(table, elements());
        } else if (tokens.accept("DROP", "COLUMN")) {
            return new Definition.DropColumns(table, tokens.separated(",", tokens::name));
        } else if (tokens.accept("DROP", "CONSTRAINT")) {
            return new Definition.DropIndex(table, tokens.name());
        } else if (tokens.accept("ENABLE", "CHANGE_TRACKING")) {
            return new Definition.TrackTable(table, true);
        } else if (tokens.accept("DISABLE", "CHANGE_TRACKING")) {
            return new Definition.TrackTable(table, false);
        }
        tokens.expect("ALTER", "COLUMN");
        return new Definition.AlterColumn(table, column(new ArrayList<>()));
    }

    private Definition createIndex() {
        Role role = tokens.accept("UNIQUE") ? Role.UNIQUE_INDEX : Role.INDEX;
        tokens.acceptAny("CLUSTERED", "NONCLUSTERED");
        tokens.expect("INDEX");
        String name = tokens.name();
        tokens.expect("ON");
        ObjectName table = tokens.objectName();
        List<KeyPart> key = key();
        Condition filter = queries.expressions().conditionAfter("WHERE");
        boolean skipsNulls = filter instanceof Condition.Not not && not.operand() instanceof Condition.IsNull;
        if (filter != null && role == Role.UNIQUE_INDEX && !skipsNulls) {
            throw SqlError.unsupported("a unique index with a filter other than IS NOT NULL");
        }
        return new Definition.Add(
                table, new Elements(List.of(), List.of(new IndexSpec(name, role, key, filter != null))));
    }

    Elements elements() {
        List<ColumnSpec> columns = new ArrayList<>();
        List<IndexSpec> indexes = new ArrayList<>();
        do {
            if (tokens.atName()) {
                columns.add(column(indexes));
            } else {
                String name = constraintName();
                indexes.add(new IndexSpec(name, keyRole(), key(), false));
            }
        } while (tokens.accept(","));
        return new Elements(columns, indexes);
    }

    private ColumnSpec column(List<IndexSpec> indexes) {
        String name = tokens.name();
        if (tokens.accept("AS")) {
            Definition.Generator formula =
                    new Definition.Computed(queries.expressions().expression());
            tokens.accept("PERSISTED");
            boolean nullable = !tokens.accept("NOT", "NULL");
            String constraint = constraintName();
            if (tokens.peek().is("PRIMARY") || tokens.peek().is("UNIQUE")) {
                indexes.add(new IndexSpec(constraint, keyRole(), List.of(new KeyPart(name, false)), false));
            }
            return new ColumnSpec(name, SqlType.NULL, nullable, formula, null, Definition.Traits.NONE);
        }
        ObjectName alias = TypeParser.atAlias(tokens) ? tokens.objectName() : null;
        SqlType type = alias == null ? TypeParser.parse(tokens, TypeParser.DECLARED_LENGTH) : SqlType.NULL;
        String mask = null;
        boolean encrypted = false;
        boolean statedNull = false;
        boolean nullable = type.kind() != Kind.TIMESTAMP;
        Definition.Generator generator = Definition.DefaultValue.NULL;
        while (true) {
            String constraint = constraintName();
            if (tokens.accept("COLLATE")) {
                type = type.collate(Collation.named(tokens.name()));
            } else if (tokens.accept("NOT", "NULL")) {
                nullable = false;
            } else if (tokens.accept("NULL")) {
                nullable = true;
                statedNull = true;
            } else if (tokens.accept("DEFAULT")) {
                generator = new Definition.DefaultValue(queries.expressions().expression());
            } else if (tokens.accept("MASKED", "WITH", "(", "FUNCTION", "=")) {
                mask = tokens.expect(TokenType.STRING);
                tokens.expect(")");
            } else if (tokens.accept("ENCRYPTED", "WITH")) {
                encrypted = true;
                tokens.parenthesizedList(this::encryptionSetting);
            } else if (tokens.accept("IDENTITY")) {
                generator = identity();
                nullable = false;
            } else if (tokens.peek().is("PRIMARY") || tokens.peek().is("UNIQUE")) {
                indexes.add(new IndexSpec(constraint, keyRole(), List.of(new KeyPart(name, false)), false));
            } else {
                return new ColumnSpec(
                        name,
                        type,
                        nullable,
                        generator,
                        alias == null ? null : new Definition.AliasUse(alias, !statedNull),
                        new Definition.Traits(mask, encrypted, false));
            }
        }
    }

    private Token encryptionSetting() {
        tokens.name();
        tokens.expect("=");
        return tokens.next();
    }

    private Definition.Identity identity() {
        if (!tokens.accept("(")) {
            return new Definition.Identity(1, 1);
        }
        int seed = tokens.integer();
        tokens.expect(",");
        int step = tokens.integer();
        tokens.expect(")");
        return new Definition.Identity(seed, step);
    }

    private @Nullable String constraintName() {
        return tokens.accept("CONSTRAINT") ? tokens.name() : null;
    }

    private Role keyRole() {
        boolean primary = tokens.accept("PRIMARY", "KEY");
        if (!primary) {
            tokens.expect("UNIQUE");
        }
        tokens.acceptAny("CLUSTERED", "NONCLUSTERED");
        return primary ? Role.PRIMARY_KEY : Role.UNIQUE_CONSTRAINT;
    }

    private List<KeyPart> key() {
        return tokens.parenthesizedList(() -> new KeyPart(tokens.name(), queries.descending()));
    }
}
