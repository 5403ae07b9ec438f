<root BTCPP_format="4">
  <BehaviorTree ID="Door">
    <Parallel success_count="-1" failure_count="1">
      <RetryUntilSuccessful num_attempts="{attempts}"><Condition ID="is_open"/></RetryUntilSuccessful>
      <IfThenElse><is_dark/><Repeat num_cycles="2"><knock/></Repeat><AlwaysFailure/></IfThenElse>
    </Parallel>
  </BehaviorTree>
</root>
