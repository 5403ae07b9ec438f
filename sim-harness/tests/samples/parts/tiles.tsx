<?xml version="1.0" encoding="UTF-8"?>
<tileset name="tiles" tilewidth="8" tileheight="8" tilecount="4" columns="4" spacing="0" margin="0">
 <image source="tiles.png" width="32" height="8"/>
 <tile id="1" class="Water"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="2">
  <objectgroup><object id="1" x="0" y="0" width="8" height="8"/></objectgroup>
  <animation><frame tileid="2" duration="100"/></animation>
 </tile>
 <wangsets>
  <wangset name="Land" type="corner" tile="-1">
   <wangcolor name="Wall" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="3" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
 </wangsets>
</tileset>
