package io.keyway.driver.adapters.hibernate;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.hibernate.boot.model.naming.Identifier;
import org.hibernate.engine.jdbc.env.spi.IdentifierHelper;

/**
 * Lets validate and update find the table {@code book} for the entity {@code Book}. Keyway keeps a
 * name's case and ignores it in SQL, and Hibernate knows no such rule.
 */
final class StoredNames {
  private StoredNames() {}

  static IdentifierHelper around(IdentifierHelper standard, DatabaseMetaData metaData)
      throws SQLException {
    Set<String> exact = new HashSet<>();
    Map<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    try (ResultSet tables = metaData.getTables(null, "public", null, null)) {
      while (tables.next()) {
        String name = tables.getString("TABLE_NAME");
        exact.add(name);
        anyCase.put(name, name);
      }
    }
    return (IdentifierHelper)
        Forwarding.to(
            standard,
            "toMetaDataObjectName",
            arguments -> {
              Identifier identifier = (Identifier) arguments[0];
              String name = standard.toMetaDataObjectName(identifier);
              return identifier.isQuoted() || exact.contains(name)
                  ? name
                  : anyCase.getOrDefault(name, name);
            },
            IdentifierHelper.class);
  }
}
