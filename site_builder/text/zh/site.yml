language: 中文
separator: 、
footer: 由 worldatlas 生成。worldatlas 是 WorldAtlas 指标的独立实现。
theme:
  default: 切换到深色模式
  slate: 切换到浅色模式
nav:
  home: 首页
  leaderboard: 排行榜
  explore: 证据
  metrics: 指标
  method: 评测方法
  manual: 使用手册
  search: 搜索
home:
  eyebrow: 视频与世界模型评测
  lead: 这里的每个数字都能追溯到具体视频并自行复算；做不到的，都有明确标注。
  open_leaderboard: 查看排行榜
  submit: 提交模型
  count_videos: 有证据的视频
  count_metrics: 已评测的指标
  count_verified: 已核验的单元格
  count_historical: 历史值单元格
  all_rows: 查看全部 {count} 行
  check: 任何数字都可以自己核查
  trace: 追溯来源
  trace_text: 从单元格进入证据，可以一直看到单个视频的逐帧曲线、哈希，以及重新评测它的命令。
  audit: 审计网站
  audit_text: 只需一份网站副本，一条命令即可复算全部分数、区间和名次。
  rescore: 重新评测视频
  rescore_text: 如果手头有视频，审计还会核对全部哈希，并抽样重新评测。
dimension:
  quality: 画质
  quality_text: 画面能否长时间保持稳定？
  control: 可控性
  control_text: 模型是否照要求做了？
  geometry: 几何
  geometry_text: 这是不是同一个自洽的世界？
  other: 其他已发表指标
field:
  sample_id: 用例
  suite: 测试集
  style: 风格
  environment: 环境
  scene: 场景
  prompt: 提示词
  prompt_source: 提示词来源
