//! One page of a filtered list, with the size of the whole.

use sqlx::{FromRow, QueryBuilder, Sqlite, sqlite::SqliteRow};

use crate::store::{Reader, StoreError};

#[derive(Clone, Copy)]
pub struct Page {
    pub limit: u32,
    pub offset: u32,
}

impl Page {
    pub fn first(limit: u32) -> Self {
        Self { limit, offset: 0 }
    }
}

pub struct Listed<T> {
    pub rows: Vec<T>,
    pub total: u64,
}

/// The conditions of a `WHERE` clause. Each is SQL with one `?`, and a value to bind there.
#[derive(Clone, Default)]
pub(super) struct Conditions(Vec<(&'static str, Bound)>);

#[derive(Clone)]
enum Bound {
    Number(i64),
    Text(String),
}

impl Conditions {
    /// Adds a condition, unless its value is absent.
    pub fn number(mut self, sql: &'static str, value: Option<impl Into<i64>>) -> Self {
        self.0
            .extend(value.map(|value| (sql, Bound::Number(value.into()))));
        self
    }

    /// Adds a condition, unless its value is absent.
    pub fn text(mut self, sql: &'static str, value: Option<impl ToString>) -> Self {
        self.0
            .extend(value.map(|value| (sql, Bound::Text(value.to_string()))));
        self
    }

    pub fn and(mut self, more: &Self) -> Self {
        self.0.extend_from_slice(&more.0);
        self
    }

    /// The query `{before} WHERE {conditions} {after}`.
    pub fn between(&self, before: &str, after: &str) -> QueryBuilder<Sqlite> {
        let mut query = QueryBuilder::new(before);
        query.push(" WHERE TRUE");
        for (sql, value) in &self.0 {
            let (left, right) = sql.split_once('?').unwrap_or((sql, ""));
            query.push(" AND ").push(left);
            match value {
                Bound::Number(number) => query.push_bind(*number),
                Bound::Text(text) => query.push_bind(text.clone()),
            };
            query.push(right);
        }
        query.push(" ").push(after);
        query
    }
}

/// How to read one kind of row. The table goes by the name `t`.
pub(super) struct Listing<'a> {
    pub table: &'static str,
    pub columns: &'static str,
    pub joins: &'static str,
    pub order: &'a str,
}

impl Reader {
    /// Joins come after the page is cut, so that skipped rows cost only a step in an index.
    pub(super) async fn rows<T>(
        &self,
        listing: &Listing<'_>,
        conditions: &Conditions,
        page: Page,
    ) -> Result<Vec<T>, StoreError>
    where
        T: for<'r> FromRow<'r, SqliteRow> + Send + Unpin,
    {
        let Listing {
            table,
            columns,
            joins,
            order,
        } = listing;
        let mut query = conditions.between(
            &format!("SELECT {columns} FROM (SELECT * FROM {table} t"),
            &format!("ORDER BY {order} LIMIT "),
        );
        query
            .push_bind(page.limit)
            .push(" OFFSET ")
            .push_bind(page.offset);
        query.push(format!(") t {joins} ORDER BY {order}"));
        Ok(query.build_query_as().fetch_all(&self.pool).await?)
    }

    pub(super) async fn list<T>(
        &self,
        listing: &Listing<'_>,
        conditions: &Conditions,
        page: Page,
    ) -> Result<Listed<T>, StoreError>
    where
        T: for<'r> FromRow<'r, SqliteRow> + Send + Unpin,
    {
        let rows = self.rows(listing, conditions, page).await?;
        let total = self.count(listing, conditions).await?;
        Ok(Listed { rows, total })
    }

    pub(super) async fn count(
        &self,
        listing: &Listing<'_>,
        conditions: &Conditions,
    ) -> Result<u64, StoreError> {
        let select = format!("SELECT count(*) FROM {} t", listing.table);
        let mut query = conditions.between(&select, "");
        Ok(query.build_query_scalar().fetch_one(&self.pool).await?)
    }

    pub(super) async fn by_id<T>(
        &self,
        listing: &Listing<'_>,
        id: i64,
    ) -> Result<Option<T>, StoreError>
    where
        T: for<'r> FromRow<'r, SqliteRow> + Send + Unpin,
    {
        let conditions = Conditions::default().number("t.id = ?", Some(id));
        Ok(self.rows(listing, &conditions, Page::first(1)).await?.pop())
    }
}
