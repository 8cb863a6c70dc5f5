databaseChangeLog:
  - changeSet:
      id: tables
      author: test
      changes:
        - createSequence: {sequenceName: tickets, startValue: 10, incrementBy: 5}
        - createTable:
            tableName: shops
            remarks: Where we sell
            columns:
              - column: {name: id, type: bigint, autoIncrement: true, constraints: {primaryKey: true, primaryKeyName: pk_shops}}
              - column: {name: name, type: varchar(20), remarks: On the sign, constraints: {nullable: false, unique: true}}
              - column: {name: open, type: boolean, defaultValueBoolean: true}
              - column: {name: founded, type: datetime, defaultValueComputed: CURRENT_TIMESTAMP}
        - createTable:
            tableName: sales
            columns:
              - column: {name: id, type: int, defaultValueSequenceNext: tickets, constraints: {primaryKey: true}}
              - column: {name: shop, type: bigint}
              - column: {name: code, type: uuid}
              - column: {name: paid, type: timestamp with time zone}
              - column: {name: total, type: currency}
              - column: {name: note, type: clob}
              - column: {name: scan, type: blob}
              - column: {name: spare, type: int}
        - createIndex: {tableName: sales, indexName: sales_by_shop, columns: [column: {name: shop}, column: {name: paid, descending: true}]}
        - addForeignKeyConstraint: {constraintName: fk_shop, baseTableName: sales, baseColumnNames: shop, referencedTableName: shops, referencedColumnNames: id}
        - addUniqueConstraint: {constraintName: uq_code, tableName: sales, columnNames: code}
        - createView: {viewName: shop_names, selectQuery: SELECT name FROM shops, replaceIfExists: true}
  - changeSet:
      id: tag
      author: test
      changes:
        - tagDatabase: {tag: empty}
  - changeSet:
      id: changes
      author: test
      preConditions:
        - tableExists: {tableName: SALES}
        - columnExists: {tableName: sales, columnName: spare}
        - sequenceExists: {sequenceName: tickets}
        - indexExists: {tableName: sales, indexName: sales_by_shop}
        - viewExists: {viewName: shop_names}
        - primaryKeyExists: {tableName: shops, primaryKeyName: pk_shops}
        - uniqueConstraintExists: {tableName: sales, constraintName: uq_code}
        - foreignKeyConstraintExists: {foreignKeyTableName: sales, foreignKeyName: fk_shop}
        - not: [tableExists: {tableName: nothing}]
      changes:
        - addColumn: {tableName: shops, columns: [column: {name: visits, type: int, defaultValueNumeric: 0}]}
        - renameColumn: {tableName: sales, oldColumnName: spare, newColumnName: number}
        - modifyDataType: {tableName: sales, columnName: number, newDataType: bigint}
        - addNotNullConstraint: {tableName: sales, columnName: number, columnDataType: bigint}
        - addAutoIncrement: {tableName: sales, columnName: number, columnDataType: bigint, startWith: 7}
        - addDefaultValue: {tableName: sales, columnName: note, defaultValue: none}
        - dropDefaultValue: {tableName: shops, columnName: founded}
        - dropColumn: {tableName: sales, columnName: scan}
      rollback:
        - dropColumn: {tableName: shops, columnName: visits}
  - changeSet:
      id: rows
      author: test
      changes:
        - loadData: {tableName: shops, file: liquibase/shops.csv}
        - loadUpdateData: {tableName: shops, file: liquibase/changed-shops.csv, primaryKey: id}
        - insert: {tableName: sales, columns: [column: {name: shop, valueNumeric: 1}, column: {name: paid, valueDate: "2024-03-01T10:00:00"}]}
        - sql: {sql: "UPDATE shops SET visits = visits + 1; INSERT INTO shops (name) VALUES ('West')"}
      rollback:
        - delete: {tableName: shops}
