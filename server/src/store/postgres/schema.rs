//! Creating the tables, and bringing them up to date.

use tokio_postgres::Client;

use super::turn::Turn;
use crate::store::StoreError;

/// Entry `n` takes the schema from version `n` to the next. Never change one that is released. A
/// new one must leave the release before it working, since the two run together during an upgrade.
const MIGRATIONS: &[&str] = &[include_str!("schema-1.sql")];

/// Gives the cluster's name.
pub(super) async fn prepare(client: &mut Client) -> Result<String, StoreError> {
    let transaction = client.transaction().await?;
    transaction.execute(Turn::TAKE, &[&(Turn::Schema as i32)]).await?;
    let survey =
        "SELECT current_setting('server_version_num')::integer, current_setting('server_encoding'),
        to_regnamespace('parlor') IS NOT NULL, to_regclass('parlor.format') IS NOT NULL";
    let survey = transaction.query_one(survey, &[]).await?;
    if survey.try_get::<_, i32>(0)? < 130_000 {
        return Err(StoreError::failed("it is older than version 13"));
    }
    if !matches!(survey.try_get(1)?, "UTF8" | "SQL_ASCII") {
        return Err(StoreError::failed("its encoding cannot hold every name; create it as UTF8"));
    }
    if !survey.try_get::<_, bool>(2)? {
        transaction.batch_execute("CREATE SCHEMA parlor").await?;
    }
    let found: i32 = match survey.try_get(3)? {
        true => transaction.query_one("SELECT version FROM format", &[]).await?.try_get(0)?,
        false => 0,
    };
    let known = MIGRATIONS.len() as i32;
    let pending = MIGRATIONS.get(found as usize..).ok_or_else(|| {
        StoreError::Failed(format!(
            "it has format {found}, and this server reads up to {known}; upgrade parlor-server"
        ))
    })?;
    for migration in pending {
        transaction.batch_execute(migration).await?;
    }
    let stamp = "UPDATE format SET version = $1 RETURNING cluster::text";
    let cluster = transaction.query_one(stamp, &[&known]).await?.try_get(0)?;
    transaction.commit().await?;
    Ok(cluster)
}
