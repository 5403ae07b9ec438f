//! The ids of what only a scenario declares.

affect_runtime::ids! {
    StatId "stat",
    ConditionId "condition",
    ActionId "action",
    EventKindId "event",
    /// Those who pool their sightings.
    TeamId "team",
}
