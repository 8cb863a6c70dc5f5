package io.keyway.driver.adapters.liquibase;

import java.util.regex.Pattern;
import liquibase.database.Database;
import liquibase.datatype.DataTypeInfo;
import liquibase.datatype.DatabaseDataType;
import liquibase.datatype.LiquibaseDataType;
import liquibase.datatype.core.TimestampType;
import liquibase.datatype.core.UUIDType;

/** The types that Liquibase would take for others, on a database that it does not know. */
public final class DataTypes {
  private DataTypes() {}

  /** Liquibase's default is text. */
  @DataTypeInfo(
      name = "uuid",
      aliases = {"uniqueidentifier", "java.util.UUID"},
      minParameters = 0,
      maxParameters = 0,
      priority = LiquibaseDataType.PRIORITY_DATABASE)
  public static final class Uuid extends UUIDType {
    @Override
    public boolean supports(Database database) {
      return database instanceof LiquibaseDatabase;
    }

    @Override
    public DatabaseDataType toDatabaseDataType(Database database) {
      return new DatabaseDataType("UUID");
    }
  }

  /** Liquibase's default drops the time zone. */
  @DataTypeInfo(
      name = "timestamp",
      aliases = {
        "java.sql.Types.TIMESTAMP",
        "java.sql.Types.TIMESTAMP_WITH_TIMEZONE",
        "java.sql.Timestamp",
        "timestamptz"
      },
      minParameters = 0,
      maxParameters = 1,
      priority = LiquibaseDataType.PRIORITY_DATABASE)
  public static final class Timestamp extends TimestampType {
    private static final Pattern ZONED =
        Pattern.compile("(?i)timestamptz|with[ _]+(local +)?time ?zone");

    @Override
    public boolean supports(Database database) {
      return database instanceof LiquibaseDatabase;
    }

    @Override
    public DatabaseDataType toDatabaseDataType(Database database) {
      return new DatabaseDataType(
          ZONED.matcher(String.valueOf(getRawDefinition())).find() ? "TIMESTAMPTZ" : "TIMESTAMP",
          getParameters());
    }
  }
}
