<?xml version="1.0" encoding="UTF-8"?>
<eep:profile xmlns:eep="urn:eep">
  <eep:consequences>
    <eep:consequence eep:tag="BE-HIT" eep:desirability="-0.7"/>
    <eep:consequence eep:tag="be_paid" eep:desirability="0.4"/>
  </eep:consequences>
  <eep:actions><eep:action eep:tag="attack" eep:praiseworthiness="-0.3"/></eep:actions>
  <eep:objects><eep:object eep:tag="Épée" eep:appealing="0.2"/></eep:objects>
  <eep:relations><eep:relation eep:tag="Zoë" eep:friendship="0.8"/></eep:relations>
  <eep:personality eep:openness="0.1" eep:conscientiousness="0.2" eep:extraversion="-0.3" eep:agreeableness="0" eep:neuroticism="0.5"/>
  <eep:moodMap>
    <eep:mood eep:tag="calm"><eep:location eep:pleasure="0" eep:arousal="0" eep:dominance="0"/></eep:mood>
    <eep:mood eep:tag="cowed"><eep:location eep:pleasure="-0.4" eep:arousal="0.2" eep:dominance="-0.5"/></eep:mood>
  </eep:moodMap>
</eep:profile>
